#include "backends/npu/vector_passes.h"

#include "core/execution/backend.h"
#include "ops/op_call.h"

namespace opscope::npu {
namespace {

constexpr size_t mostOperands = 4;
/// For the rounding up of a few scratch regions.
constexpr int64_t spareBytes = 64;

struct Axis {
    int64_t size;
    std::array<int64_t, mostOperands> strides;
};

/// Elements that the result, which is operand 0, and the others all cross evenly.
struct Block {
    std::vector<Held> operands;
    std::array<int64_t, mostOperands> offsets{};
    std::vector<Axis> axes;
};

DType typeOnChip(const Held& held)
{
    return held.isForeign && isFloat(held.stored.dtype()) ? DType::Float16 : held.stored.dtype();
}

/// With axes merged where they can be, and at least as many as a region has.
std::vector<Axis> merged(const std::vector<Axis>& axes)
{
    std::vector<Axis> result;
    for (const Axis& axis : axes | std::views::filter([](const Axis& each) { return each.size != 1; })) {
        const auto continues = [&](int64_t outer, int64_t inner) { return outer == inner * axis.size; };
        if (!result.empty() && std::ranges::equal(result.back().strides, axis.strides, continues))
            result.back() = {result.back().size * axis.size, axis.strides};
        else
            result.push_back(axis);
    }
    result.insert(result.begin(), std::max(0L, 4 - std::ssize(result)), {1, {}});
    return result;
}

/// Cuts the blocks into tiles as large as the buffer allows. With no body, each is stored as it was loaded.
QuantizationLoss sweep(Assembler assembler, const Chip& chip, std::vector<Block> blocks, const TileBody& body)
{
    struct Cut {
        const Block* block;
        Shape steps;  ///< A tile's sizes.
        Shape counts; ///< Of tiles along each axis.
    };
    std::vector<Cut> cuts;
    int64_t tiles = 0;
    int64_t elements = 0;
    for (Block& block : blocks) {
        block.axes = merged(block.axes);
        int64_t bytesPerElement = body ? 4 : 0; // Room for one float32 in between.
        for (const Held& operand : block.operands | std::views::drop(body ? 0 : 1))
            bytesPerElement += elementSize(typeOnChip(operand));
        int64_t room = (chip.target.capacityOf(Memory::Unified) - spareBytes) / bytesPerElement;
        Cut& cut = cuts.emplace_back(&block, Shape(block.axes.size(), 1), Shape(block.axes.size()));
        for (int64_t axis = std::ssize(block.axes) - 1; axis >= 0; --axis) {
            const int64_t size = block.axes[axis].size;
            cut.steps[axis] = axis + 4 < std::ssize(block.axes) ? 1 : std::max(1L, std::min(room, size));
            cut.counts[axis] = (size + cut.steps[axis] - 1) / cut.steps[axis];
            room /= cut.steps[axis];
        }
        tiles += elementCount(cut.counts);
        elements += std::ranges::fold_left(block.axes | std::views::transform(&Axis::size), 1L, std::multiplies());
    }

    int64_t index = 0;
    int64_t done = 0;
    for (const auto& [block, steps, counts] : cuts) {
        for (int64_t tile = 0; tile < elementCount(counts); ++tile) {
            Extents sizes{};
            auto offsets = block->offsets;
            std::array<Extents, mostOperands> strides{};
            for (const auto [axis, at] : coordinatesOf(tile, counts) | std::views::enumerate) {
                const auto& [size, along] = block->axes[axis];
                const int64_t place = std::max(0L, axis + 4 - std::ssize(counts));
                sizes[place] = std::min(steps[axis], size - at * steps[axis]);
                for (size_t operand = 0; operand < mostOperands; ++operand) {
                    offsets[operand] += at * steps[axis] * along[operand];
                    strides[operand][place] = along[operand];
                }
            }
            const int64_t count = sizes[0] * sizes[1] * sizes[2] * sizes[3];
            assembler.beginTile(index++, tiles, {.rows = {done, done + count, elements}});
            done += count;
            const auto inMain = [&](size_t operand) {
                return assembler.inMain(block->operands[operand].stored, offsets[operand], sizes, strides[operand]);
            };
            std::vector<Region> loaded;
            for (size_t operand = 1; operand < block->operands.size(); ++operand)
                loaded.push_back(assembler.load(inMain(operand), typeOnChip(block->operands[operand])));
            Region y = body ? assembler.scratch(block->operands[0].stored.dtype(), sizes) : loaded[0];
            if (body)
                body(assembler, y, loaded);
            for (auto [size, stride] : std::views::zip(y.sizes, y.strides))
                stride = size == 1 ? 0 : stride;
            assembler.issue({Opcode::Store, inMain(0), y});
        }
    }
    return assembler.run();
}

/// Blocks that cover the first operand's logical elements, and none of its padding, in the order that `leader` is
/// stored. Any operand that is blocked is so along the leader's axis.
std::vector<Block> blocksOver(const std::vector<Held>& operands, const Arrangement& leader)
{
    const Shape& shape = operands[0].shape();
    const int64_t rank = std::ssize(shape);
    Shape order = indicesBelow(rank);
    std::ranges::stable_sort(order, std::greater(), [&](int64_t axis) { return leader.strides[axis]; });
    const auto strideOf = [&](const Arrangement& operand, int64_t axis) {
        const int64_t own = axis - rank + std::ssize(operand.logical);
        return own < 0 || operand.logical[own] == 1 ? 0 : operand.strides[own];
    };
    int64_t lanes = leader.block;
    bool blocksDiffer = false;
    for (const Held& operand :
         operands | std::views::filter([](const Held& each) { return each.arrangement.isBlocked(); })) {
        lanes = std::min(lanes, operand.arrangement.block);
        blocksDiffer |= operand.arrangement.block != leader.block;
    }

    std::vector<Block> blocks;
    const int64_t channels = leader.isBlocked() ? shape[leader.axis] : 1;
    for (int64_t first = 0; first < channels;) {
        const int64_t width = std::min(lanes, channels - first);
        const int64_t count = blocksDiffer ? 1 : (channels - first) / width;
        Block& block = blocks.emplace_back(Block{operands, {}, std::vector<Axis>(rank + 1)});
        block.axes[rank].size = width;
        for (const auto [index, operand] :
             operands | std::views::transform(&Held::arrangement) | std::views::enumerate) {
            for (const auto [place, axis] : order | std::views::enumerate) {
                const int64_t stride = strideOf(operand, axis);
                const bool isCut = axis == leader.axis;
                block.axes[place].size = isCut ? count : shape[axis];
                block.axes[place].strides[index] = isCut && !operand.isBlocked() ? stride * lanes : stride;
                if (isCut && stride != 0) {
                    block.offsets[index] = first / operand.block * stride + first % operand.block;
                    block.axes[rank].strides[index] = operand.isBlocked() ? 1 : stride;
                }
            }
        }
        first += count * width;
    }
    return blocks;
}

bool isBlockedAlike(const Arrangement& a, const Arrangement& b)
{
    return a.logical.size() == b.logical.size() && a.axis == b.axis;
}

/// So that it can be read in the order of `arrangement`, whose shape it is given.
Held readableAs(const Chip& chip, const Held& x, const Arrangement& arrangement)
{
    const bool fits =
        x.shape() == arrangement.logical && (!arrangement.isBlocked() || isBlockedAlike(x.arrangement, arrangement));
    return fits ? x : plainly(chip, x, arrangement.logical);
}

std::string nameOf(const Arrangement& arrangement)
{
    return arrangement.isBlocked() ? nameOf(arrangement.layout) : "ND";
}

/// Calls `body(assembler, loaded, partOf)` for tiles of whole lanes. `partOf(tensor, width)` is where the tile goes.
template <class Body>
void sweepLanes(const Chip& chip, const char* title, const Held& x, int64_t length, Body body)
{
    constexpr int64_t bytesPerElement = 12; // The operand, and two results in between.
    constexpr int64_t bytesPerLane = 16;
    const Held source = plainly(chip, x, x.shape());
    const int64_t lanes = source.stored.count() / length;
    const int64_t step =
        (chip.target.capacityOf(Memory::Unified) - spareBytes) / (bytesPerElement * length + bytesPerLane);
    if (step == 0)
        throw Unsupported("a lane of {} does not fit the unified buffer", counted(length, "element"));
    Assembler assembler(chip, title);
    for (int64_t first = 0; first < lanes; first += step) {
        const int64_t count = std::min(step, lanes - first);
        assembler.beginTile(first / step, (lanes + step - 1) / step,
                            {{first, first + count, lanes}, {0, length, length}});
        const auto partOf = [&](const Held& held, int64_t width) {
            return assembler.inMain(held.stored, first * width, {1, count, width, 1}, {0, width, 1, 1});
        };
        body(assembler, assembler.load(partOf(source, length), typeOnChip(source)), partOf);
    }
    assembler.run();
}

Region reduceLanes(Assembler& assembler, Binary function, const Region& x)
{
    return assembler.issue({.opcode = Opcode::Reduce,
                            .y = assembler.scratch(DType::Float32, {1, x.sizes[1], 1, 1}),
                            .a = x,
                            .function = std::to_underlying(function)});
}

Region constant(Assembler& assembler, double value)
{
    return assembler.issue({.opcode = Opcode::Fill,
                            .y = assembler.scratch(DType::Float32, {1, 1, 1, 1}),
                            .numbers = {static_cast<float>(value)}});
}

} // namespace

Held mapElements(const Chip& chip, const std::string& title, const Shape& shape, DType type, std::vector<Held> operands,
                 const TileBody& body)
{
    const auto leader = std::ranges::find_if(
        operands, [&](const Held& operand) { return operand.arrangement.isBlocked() && operand.shape() == shape; });
    const Arrangement arrangement = leader == operands.end() ? Arrangement::plain(shape) : leader->arrangement;
    for (Held& operand : operands) {
        if (!isBlockedAlike(operand.arrangement, arrangement))
            operand = plainly(chip, operand, operand.shape());
    }
    operands.insert(operands.begin(), chip.allocate(arrangement, type));
    sweep({chip, title}, chip, blocksOver(operands, arrangement), body);
    return operands[0];
}

Held rearranged(const Chip& chip, Held x, const Arrangement& arrangement, DType type, bool isOffline)
{
    if (x.arrangement == arrangement && x.stored.dtype() == type)
        return x;
    x = readableAs(chip, x, arrangement);
    const Held y = chip.allocate(arrangement, type);
    const std::string title = x.arrangement == arrangement
                                  ? formatted("convert to {}", nameOf(type))
                                  : formatted("convert {} to {}", nameOf(x.arrangement), nameOf(arrangement));
    sweep({chip, title, isOffline}, chip, blocksOver({y, x}, arrangement.isBlocked() ? arrangement : x.arrangement),
          {});
    return y;
}

Held plainly(const Chip& chip, const Held& x, const Shape& shape)
{
    const Held plain =
        x.arrangement.isBlocked() ? rearranged(chip, x, Arrangement::plain(x.shape()), x.stored.dtype()) : x;
    return Held::plain(plain.stored.reshaped(shape), plain.isForeign);
}

std::pair<Held, QuantizationLoss> quantized(const Chip& chip, const Held& x, const Arrangement& arrangement,
                                            const Tensor& scales, int zeroPoint, bool isOffline)
{
    Held source = readableAs(chip, x, arrangement);
    source.isForeign &= !isOffline; // Weights are quantized from their own values.
    const Held y = chip.allocate(arrangement, DType::Int8, static_cast<float>(zeroPoint));
    const auto body = [&](Assembler& assembler, const Region& tile, std::span<const Region> in) {
        assembler.issue({.opcode = Opcode::Quantize,
                         .y = tile,
                         .a = in[0],
                         .b = in[1],
                         .numbers = {static_cast<float>(zeroPoint)}});
    };
    return {y, sweep({chip, "quantize to " + nameOf(arrangement), isOffline}, chip,
                     blocksOver({y, source, Held::plain(scales)}, arrangement), body)};
}

Held moveElements(const Chip& chip, const Shape& shape, DType type, std::span<const Move> moves)
{
    const Held y = chip.allocate(Arrangement::plain(shape), type);
    std::vector<Block> blocks;
    for (const auto& [source, from, to] : moves) {
        Block& block = blocks.emplace_back(Block{{y, source}, {to.offset, from.offset}});
        for (size_t axis = 0; axis < from.shape.size(); ++axis)
            block.axes.push_back({from.shape[axis], {to.strides[axis], from.strides[axis]}});
    }
    sweep({chip, "move"}, chip, std::move(blocks), {});
    return y;
}

Held fold(const Chip& chip, Binary function, const Held& x, AxisSplit split)
{
    // A global pool folds NC1HWC0 as it lies, though its padding must stay zero.
    const Shape& shape = x.shape();
    const bool poolsImage =
        x.arrangement.layout == Layout::NC1HWC0 && split.inner == 1 && split.outer == shape[0] * shape[1];
    const Held source = poolsImage ? x : plainly(chip, x, shape);
    const Held y = chip.allocate(poolsImage ? Arrangement::ofImage({shape[0], shape[1], 1, 1}, x.arrangement.block)
                                            : Arrangement::plain({split.outer, split.inner}),
                                 DType::Float32);
    if (poolsImage)
        split = {y.stored.count() / x.arrangement.block, split.size, x.arrangement.block};

    const int64_t room = (chip.target.capacityOf(Memory::Unified) - spareBytes) / 8;
    const int64_t width = std::min(split.inner, room);
    const int64_t depth = std::min(split.size, room / width);
    const int64_t height = room / width / depth;
    const Shape counts{(split.outer + height - 1) / height, (split.inner + width - 1) / width};
    Assembler assembler(chip, "reduce");
    for (int64_t tile = 0; tile < elementCount(counts); ++tile) {
        const int64_t top = tile / counts[1] * height;
        const int64_t left = tile % counts[1] * width;
        const Extents sizes{1, std::min(height, split.outer - top), 1, std::min(width, split.inner - left)};
        assembler.beginTile(tile, elementCount(counts),
                            {{top, top + sizes[1], split.outer}, {left, left + sizes[3], split.inner}});
        const Region totals = assembler.scratch(DType::Float32, sizes);
        const Region terms = assembler.scratch(typeOnChip(source), {1, sizes[1], depth, sizes[3]});
        for (int64_t first = 0; first < split.size; first += depth) {
            const Region part = terms.sliced(2, 0, std::min(depth, split.size - first));
            assembler.issue({Opcode::Load, part,
                             assembler.inMain(source.stored, (top * split.size + first) * split.inner + left,
                                              part.sizes, {0, split.size * split.inner, split.inner, 1})});
            assembler.issue({.opcode = Opcode::Reduce,
                             .y = totals,
                             .a = part,
                             .function = std::to_underlying(function),
                             .accumulates = first > 0});
        }
        assembler.issue({Opcode::Store,
                         assembler.inMain(y.stored, top * split.inner + left, sizes, {0, split.inner, 0, 1}), totals});
    }
    assembler.run();
    return y;
}

Held softmax(const Chip& chip, const Held& x, int64_t length, bool givesLogarithm, DType type)
{
    const Held y = chip.allocate(Arrangement::plain(x.shape()), type);
    sweepLanes(chip, "softmax", x, length, [&](Assembler& assembler, const Region& in, auto partOf) {
        const Region shifted = assembler.apply(Binary::Sub, assembler.scratch(DType::Float32, in.sizes), in,
                                               reduceLanes(assembler, Binary::Max, in));
        const Region result = assembler.apply(Unary::Exp, assembler.scratch(DType::Float32, in.sizes), shifted);
        const Region sums = reduceLanes(assembler, Binary::Add, result);
        if (givesLogarithm)
            assembler.apply(Binary::Sub, result, shifted, assembler.apply(Unary::Log, sums, sums));
        else
            assembler.apply(Binary::Div, result, result, sums);
        assembler.issue({Opcode::Store, partOf(y, length), result});
    });
    return y;
}

std::array<Held, 3> standardize(const Chip& chip, const Held& x, int64_t length, double epsilon, bool centres)
{
    const Arrangement ofLanes = Arrangement::plain({elementCount(x.shape()) / length});
    const std::array results{chip.allocate(Arrangement::plain(x.shape()), DType::Float32),
                             chip.allocate(ofLanes, DType::Float32), chip.allocate(ofLanes, DType::Float32)};
    sweepLanes(chip, "standardize", x, length, [&](Assembler& assembler, const Region& in, auto partOf) {
        const Region means = reduceLanes(assembler, Binary::Add, in);
        const Region share = constant(assembler, 1.0 / static_cast<double>(length));
        assembler.apply(Binary::Mul, means, means, centres ? share : constant(assembler, 0));
        const Region centred = assembler.apply(Binary::Sub, assembler.scratch(DType::Float32, in.sizes), in, means);
        const Region factors =
            reduceLanes(assembler, Binary::Add,
                        assembler.apply(Binary::Mul, assembler.scratch(DType::Float32, in.sizes), centred, centred));
        assembler.apply(Binary::Mul, factors, factors, share);
        assembler.apply(Binary::Add, factors, factors, constant(assembler, epsilon));
        assembler.apply(Unary::Reciprocal, factors, assembler.apply(Unary::Sqrt, factors, factors));
        assembler.issue(
            {Opcode::Store, partOf(results[0], length), assembler.apply(Binary::Mul, centred, centred, factors)});
        assembler.issue({Opcode::Store, partOf(results[1], 1), means});
        assembler.issue({Opcode::Store, partOf(results[2], 1), factors});
    });
    return results;
}

} // namespace opscope::npu
