#include "core/semantics/mappings.h"

#include <algorithm>
#include <array>
#include <ranges>

namespace opscope {
namespace {

constexpr auto mappings = std::to_array<Mapping>({
    {"Abs", "torch.abs", "tf.abs", "ops.abs"},
    {"Add", "torch.add", "tf.add, layers.Add, tf.nn.bias_add", "ops.add, ops.BiasAdd"},
    {"ArgMax", "torch.argmax", "tf.argmax", "ops.argmax"},
    {"Attention", "F.scaled_dot_product_attention", "keras.ops.dot_product_attention", "ops.flash_attention_score"},
    {"AveragePool", "nn.AvgPool2d", "layers.AveragePooling2D, tf.nn.avg_pool", "nn.AvgPool2d"},
    {"BatchNormalization", "nn.BatchNorm2d", "layers.BatchNormalization", "nn.BatchNorm2d"},
    {"Cast", "Tensor.to", "tf.cast", "ops.cast"},
    {"Clip", "torch.clamp, nn.ReLU6, nn.Hardtanh", "tf.clip_by_value, tf.nn.relu6", "ops.clamp, nn.ReLU6"},
    {"Concat", "torch.cat", "tf.concat, layers.Concatenate", "ops.cat"},
    {"Conv", "nn.Conv1d, nn.Conv2d, nn.Conv3d", "layers.Conv2D, layers.DepthwiseConv2D, tf.nn.conv2d", "nn.Conv2d"},
    {"ConvTranspose", "nn.ConvTranspose2d", "layers.Conv2DTranspose", "nn.Conv2dTranspose"},
    {"Cos", "torch.cos", "tf.cos", "ops.cos"},
    {"CumSum", "torch.cumsum", "tf.cumsum", "ops.cumsum"},
    {"DepthToSpace", "nn.PixelShuffle", "tf.nn.depth_to_space", "nn.PixelShuffle, ops.DepthToSpace"},
    {"DequantizeLinear", "torch.dequantize", "tf.quantization.dequantize", ""},
    {"Div", "torch.div", "tf.divide", "ops.div"},
    {"Dropout", "nn.Dropout", "layers.Dropout", "nn.Dropout"},
    {"Einsum", "torch.einsum", "tf.einsum, layers.EinsumDense", "ops.einsum"},
    {"Elu", "nn.ELU", "layers.ELU", "nn.ELU"},
    {"Equal", "torch.eq", "tf.equal", "ops.equal"},
    {"Erf", "torch.erf", "tf.math.erf", "ops.erf"},
    {"Exp", "torch.exp", "tf.exp", "ops.exp"},
    {"Expand", "Tensor.expand", "tf.broadcast_to", "ops.broadcast_to"},
    {"Flatten", "nn.Flatten", "layers.Flatten", "nn.Flatten"},
    {"Gather", "nn.Embedding, torch.index_select", "tf.gather, layers.Embedding", "ops.gather, nn.Embedding"},
    {"GatherElements", "torch.gather", "keras.ops.take_along_axis", "ops.gather_elements"},
    {"GatherND", "", "tf.gather_nd", "ops.gather_nd"},
    {"Gelu", "nn.GELU", "tf.nn.gelu", "nn.GELU"},
    {"Gemm", "nn.Linear, torch.addmm", "layers.Dense", "nn.Dense"},
    {"GlobalAveragePool", "nn.AdaptiveAvgPool2d", "layers.GlobalAveragePooling2D", "nn.AdaptiveAvgPool2d"},
    {"GlobalMaxPool", "nn.AdaptiveMaxPool2d", "layers.GlobalMaxPooling2D", "nn.AdaptiveMaxPool2d"},
    {"GridSample", "F.grid_sample", "", "ops.grid_sample"},
    {"GroupNormalization", "nn.GroupNorm", "layers.GroupNormalization", "nn.GroupNorm"},
    {"GRU", "nn.GRU", "layers.GRU", "nn.GRU"},
    {"HardSigmoid", "nn.Hardsigmoid", "activations.hard_sigmoid", "nn.HSigmoid"},
    {"HardSwish", "nn.Hardswish", "activations.hard_silu", "nn.HSwish"},
    {"InstanceNormalization", "nn.InstanceNorm2d", "layers.GroupNormalization", "nn.InstanceNorm2d"},
    {"LayerNormalization", "nn.LayerNorm", "layers.LayerNormalization", "nn.LayerNorm"},
    {"LeakyRelu", "nn.LeakyReLU", "layers.LeakyReLU, tf.nn.leaky_relu", "nn.LeakyReLU"},
    {"Log", "torch.log", "tf.math.log", "ops.log"},
    {"LogSoftmax", "nn.LogSoftmax", "tf.nn.log_softmax", "nn.LogSoftmax"},
    {"LRN", "nn.LocalResponseNorm", "tf.nn.local_response_normalization", "nn.LRN"},
    {"LSTM", "nn.LSTM", "layers.LSTM", "nn.LSTM"},
    {"MatMul", "torch.matmul, nn.Linear", "tf.matmul, layers.Dense", "ops.matmul"},
    {"Max", "torch.maximum", "tf.maximum", "ops.maximum"},
    {"MaxPool", "nn.MaxPool2d", "layers.MaxPooling2D, tf.nn.max_pool", "nn.MaxPool2d"},
    {"Min", "torch.minimum", "tf.minimum", "ops.minimum"},
    {"Mish", "nn.Mish", "activations.mish", "nn.Mish"},
    {"Mod", "torch.remainder, torch.fmod", "tf.math.floormod", "ops.remainder, ops.fmod"},
    {"Mul", "torch.mul", "tf.multiply, layers.Multiply", "ops.mul"},
    {"NonMaxSuppression", "torchvision.ops.nms", "tf.image.non_max_suppression", "ops.NMSWithMask"},
    {"OneHot", "F.one_hot", "tf.one_hot", "ops.one_hot"},
    {"Pad", "F.pad, nn.ReflectionPad2d", "tf.pad, layers.ZeroPadding2D", "ops.pad"},
    {"Pow", "torch.pow", "tf.pow", "ops.pow"},
    {"PRelu", "nn.PReLU", "layers.PReLU", "nn.PReLU"},
    {"QuantizeLinear", "torch.quantize_per_tensor", "tf.quantization.quantize", ""},
    {"ReduceMax", "torch.amax", "tf.reduce_max", "ops.amax"},
    {"ReduceMean", "torch.mean", "tf.reduce_mean", "ops.mean"},
    {"ReduceSum", "torch.sum", "tf.reduce_sum", "ops.sum"},
    {"Relu", "nn.ReLU", "layers.ReLU, tf.nn.relu", "nn.ReLU"},
    {"Reshape", "torch.reshape, Tensor.view", "tf.reshape, layers.Reshape", "ops.reshape"},
    {"Resize", "F.interpolate, nn.Upsample", "tf.image.resize, layers.UpSampling2D", "ops.interpolate"},
    {"RMSNormalization", "nn.RMSNorm", "layers.RMSNormalization", "ops.rms_norm"},
    {"RoiAlign", "torchvision.ops.roi_align", "tf.image.crop_and_resize", "ops.ROIAlign"},
    {"ScatterElements", "torch.scatter", "", "ops.tensor_scatter_elements"},
    {"ScatterND", "Tensor.index_put", "tf.tensor_scatter_nd_update", "ops.TensorScatterUpdate"},
    {"Sigmoid", "nn.Sigmoid", "tf.sigmoid", "nn.Sigmoid"},
    {"Sin", "torch.sin", "tf.sin", "ops.sin"},
    {"Slice", "torch.narrow", "tf.strided_slice", "ops.strided_slice"},
    {"Softmax", "nn.Softmax", "layers.Softmax, tf.nn.softmax", "nn.Softmax"},
    {"Softplus", "nn.Softplus", "tf.nn.softplus", "ops.softplus"},
    {"SpaceToDepth", "nn.PixelUnshuffle", "tf.nn.space_to_depth", "ops.SpaceToDepth"},
    {"Split", "torch.split, torch.chunk", "tf.split", "ops.split"},
    {"Sqrt", "torch.sqrt", "tf.sqrt", "ops.sqrt"},
    {"Squeeze", "torch.squeeze", "tf.squeeze", "ops.squeeze"},
    {"Sub", "torch.sub", "tf.subtract, layers.Subtract", "ops.sub"},
    {"Swish", "nn.SiLU", "tf.nn.silu", "nn.SiLU"},
    {"Tanh", "nn.Tanh", "tf.tanh", "nn.Tanh"},
    {"Tile", "Tensor.repeat", "tf.tile", "ops.tile"},
    {"TopK", "torch.topk", "tf.math.top_k", "ops.topk"},
    {"Transpose", "torch.permute, torch.transpose", "tf.transpose, layers.Permute", "ops.transpose"},
    {"Trilu", "torch.triu, torch.tril", "tf.linalg.band_part", "ops.triu, ops.tril"},
    {"Unsqueeze", "torch.unsqueeze", "tf.expand_dims", "ops.expand_dims"},
    {"Where", "torch.where, Tensor.masked_fill", "tf.where", "ops.where"},
});

constexpr auto traps = std::to_array<Trap>({
    {"Conv ConvTranspose MaxPool AveragePool", "pads",
     "TensorFlow's SAME puts an odd unit of padding at the end; PyTorch pads both ends alike. ONNX lists all the "
     "beginnings, then all the ends."},
    {"Conv", "W", "ONNX and PyTorch hold the weight as OIHW; TensorFlow as HWIO."},
    {"ConvTranspose", "W", "ONNX and PyTorch hold the weight as IOHW; TensorFlow as HWOI."},
    {"AveragePool", "count_include_pad",
     "PyTorch counts padding in the average by default; ONNX and TensorFlow do not."},
    {"MaxPool AveragePool", "ceil_mode", "Caffe rounds the output size up; ONNX and PyTorch round it down by default."},
    {"BatchNormalization", "epsilon", "Keras uses 1e-3 by default; ONNX, PyTorch and MindSpore use 1e-5."},
    {"BatchNormalization Dropout", "training_mode",
     "Put the model in inference mode before exporting it: model.eval() in PyTorch."},
    {"LayerNormalization", "epsilon",
     "ONNX and PyTorch use 1e-5 by default, Keras 1e-3 and MindSpore 1e-7; BERT sets 1e-12."},
    {"Gemm", "transB", "nn.Linear holds its weight as [out, in] and needs transB=1; Keras's Dense holds [in, out]."},
    {"Softmax LogSoftmax Hardmax", "axis",
     "Before opset 13 the default axis is 1, and all axes from it on count as one. From 13 on it is the last axis "
     "alone."},
    {"Flatten Reshape", "axis",
     "Keras flattens in H, W, C order and PyTorch in C, H, W order, so the next layer's weight fits only one of them."},
    {"LeakyRelu", "alpha",
     "ONNX and PyTorch use 0.01 by default, tf.nn.leaky_relu and MindSpore 0.2, and Keras's layer 0.3."},
    {"HardSigmoid", "alpha", "ONNX uses 0.2 by default; PyTorch and Keras 3 use 1/6."},
    {"Gelu", "approximate",
     "PyTorch and Keras use the exact form by default; MindSpore's nn.GELU and GPT-2 use the tanh form."},
    {"Resize", "coordinate_transformation_mode",
     "PyTorch's align_corners=False is half_pixel, and its 'nearest' is asymmetric. TensorFlow 1 is asymmetric."},
    {"Resize", "nearest_mode", "PyTorch's 'nearest' rounds down; ONNX rounds to the nearest by default."},
    {"Resize", "cubic_coeff_a", "PyTorch uses -0.75; TensorFlow and Pillow use -0.5."},
    {"RoiAlign", "coordinate_transformation_mode",
     "torchvision's aligned=True is half_pixel; aligned=False, its default, is output_half_pixel."},
    {"DepthToSpace", "mode",
     "PyTorch's PixelShuffle is CRD; TensorFlow's depth_to_space is DCR, which is ONNX's default."},
    {"LSTM", "W", "ONNX orders the gates input, output, forget, cell; PyTorch and Keras input, forget, cell, output."},
    {"GRU", "W", "ONNX and Keras order the gates update, reset, new; PyTorch reset, update, new."},
    {"GRU", "linear_before_reset", "PyTorch, cuDNN and Keras's reset_after=True need 1; ONNX's default is 0."},
    {"Pad", "pads",
     "ONNX lists all the beginnings, then all the ends. PyTorch lists both ends of each axis, from the last axis "
     "back."},
    {"Pad", "mode",
     "PyTorch's 'replicate' is edge and its 'circular' is wrap. TensorFlow's SYMMETRIC has no mode in ONNX."},
    {"LRN", "alpha", "ONNX and PyTorch divide alpha by the window's size; TensorFlow does not."},
    {"Mod", "fmod", "With fmod=0 the result takes the divisor's sign, as in Python; with 1 the dividend's, as in C."},
    {"ReduceMean ReduceSum ReduceMax", "keepdims", "ONNX keeps the reduced axes by default; the frameworks drop them."},
});

} // namespace

const Mapping* mappingOf(std::string_view opType)
{
    const auto* found = std::ranges::find(mappings, opType, &Mapping::opType);
    return found == mappings.end() ? nullptr : found;
}

std::vector<Trap> trapsOf(std::string_view opType)
{
    const auto concerns = [&](const Trap& trap) {
        return std::ranges::contains(trap.opTypes | std::views::split(' '), opType,
                                     [](auto name) { return std::string_view(name); });
    };
    return {std::from_range, traps | std::views::filter(concerns)};
}

std::string trapOf(std::string_view opType, std::string_view subject)
{
    const std::vector<Trap> known = trapsOf(opType);
    const auto found = std::ranges::find(known, subject, &Trap::subject);
    return std::string(found == known.end() ? "" : found->text);
}

} // namespace opscope
