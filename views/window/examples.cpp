#include "views/window/examples.h"

#include "core/system/installation.h"

namespace opscope {

std::vector<Example> Example::all()
{
    return {{examplesFolder() / "digits.opscope", tr("A layout fault"),
             tr("A digit classifier whose converter mixed up NHWC and NCHW")},
            {examplesFolder() / "sorter.opscope", tr("A mapping fault"),
             tr("A tiny transformer with an attribute that means something else in ONNX")},
            {examplesFolder() / "overflow.opscope", tr("An overflow"),
             tr("Right in float32, and wrong on the simulated NPU")}};
}

} // namespace opscope
