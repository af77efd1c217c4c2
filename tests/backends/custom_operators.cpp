// A user's operator library, with one operator: local::Twice.

#define ORT_API_MANUAL_INIT
#include <onnxruntime_cxx_api.h>
#include <onnxruntime_lite_custom_op.h>

namespace {

void twice(const Ort::Custom::Tensor<float>& x, Ort::Custom::Tensor<float>& y)
{
    std::transform(x.Data(), x.Data() + x.NumberOfElement(), y.Allocate(x.Shape()),
                   [](float value) { return 2 * value; });
}

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming): ONNX Runtime looks for this name.
extern "C" [[gnu::visibility("default")]] OrtStatus* RegisterCustomOps(OrtSessionOptions* options,
                                                                       const OrtApiBase* api)
{
    Ort::InitApi(api->GetApi(ORT_API_VERSION));
    static const std::unique_ptr<Ort::Custom::OrtLiteCustomOp> operation(
        Ort::Custom::CreateLiteCustomOp("Twice", "CPUExecutionProvider", twice));
    static const Ort::CustomOpDomain domain = [] {
        Ort::CustomOpDomain made("local");
        made.Add(operation.get());
        return made;
    }();
    return Ort::GetApi().AddCustomOpDomain(options, domain);
}
