#include "ops/families.h"
#include "ops/primitives/composed.h"

#include <Eigen/LU>

namespace opscope {
namespace {

Data gemm(const OpCall& call)
{
    requireRank(call.input(0), "A", 2, 2);
    requireRank(call.input(1), "B", 2, 2);
    const Tensor a = call.flag("transA") ? transpose(call.input(0), {1, 0}, call.device) : call.input(0);
    const Tensor product = matMul(a, call.input(1), call.device, call.flag("transB"), call.attribute<float>("alpha"));
    const float beta = call.attribute<float>("beta");
    if (!call.has(2) || beta == 0)
        return {product};
    if (broadcastShape(product.shape(), call.input(2).shape()) != product.shape())
        throw Error("C has shape {}, which does not broadcast to {}", toString(call.input(2).shape()),
                    toString(product.shape()));
    return {add(product, scaled(call.input(2), beta, call.device), call.device)};
}

Data determinant(const OpCall& call)
{
    const Tensor& x = call.input(0);
    requireRank(x, "X", 2);
    const int64_t size = x.shape().back();
    if (x.shape().end()[-2] != size)
        throw Error("X has shape {}; its matrices must be square", toString(x.shape()));
    const Shape batch(x.shape().begin(), x.shape().end() - 2);
    std::vector<double> elements = toVector<double>(x);
    std::vector<double> determinants(elementCount(batch));
    for (int64_t item = 0; item < elementCount(batch); ++item)
        determinants[item] =
            size == 0
                ? 1
                : Eigen::Map<Eigen::MatrixXd>(&elements[item * size * size], size, size).fullPivLu().determinant();
    return {Tensor::of(batch, determinants)};
}

} // namespace

void registerLinear(OpRegistry& registry)
{
    registry.addPortable("MatMul", Computes::Reals, [](const OpCall& call) -> Data {
        return {matMul(call.input(0), call.input(1), call.device)};
    });
    registry.addPortable("Gemm", Computes::Floats, gemm);
    registry.add("Det", Computes::Floats, determinant);
}

} // namespace opscope
