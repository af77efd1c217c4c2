// The result is cut into tiles of rows x columns x channels. For each, the matrix unit sums over the depth (input
// blocks x taps) in chunks that fit L0A and L0B, which L1 feeds. Then the vector unit scales, activates and pools the
// tile, and stores it. A pooled tile makes all the positions that its windows reach, so neighbours overlap a little.

#include "backends/npu/tiled_pass.h"

#include "core/execution/backend.h"

#include <bit>

namespace opscope::npu {
namespace {

using Kind = TiledPass::Kind;

int64_t reachOf(const WindowAxis& axis, int64_t outputs)
{
    return std::min(axis.input, (outputs - 1) * axis.stride + (axis.kernel - 1) * axis.dilation + 1);
}

/// A window over only the input that some of its outputs reach.
struct Part {
    PlaneWindow window;
    std::array<int64_t, 2> first{}; ///< Of that input.

    Part(const PlaneWindow& whole, std::array<int64_t, 2> begin, std::array<int64_t, 2> count) : window(whole)
    {
        for (size_t i = 0; i < 2; ++i) {
            const WindowAxis& axis = whole[i];
            first[i] = std::clamp(axis.source(begin[i], 0), 0L, axis.input);
            const int64_t end =
                std::clamp(axis.source(begin[i] + count[i] - 1, axis.kernel - 1) + 1, first[i], axis.input);
            window[i] = {end - first[i],
                         axis.kernel,
                         axis.stride,
                         axis.dilation,
                         first[i] - axis.source(begin[i], 0),
                         axis.input + axis.padEnd - end,
                         count[i]};
        }
    }

    std::array<int64_t, 2> inputs() const { return {window[0].input, window[1].input}; }
};

class Tiler {
public:
    Tiler(const Chip& chip, const TiledPass& pass)
        : m_chip(chip),
          m_pass(pass),
          m_assembler(chip, titleOf(pass)),
          m_type(pass.x.stored.dtype()),
          m_lanes(pass.x.arrangement.block),
          m_isImage(pass.x.arrangement.layout == Layout::NC1HWC0),
          m_y(chip.allocate(
              (m_isImage ? Arrangement::ofImage : Arrangement::ofMatrix)(pass.result, chip.target.halfBlock),
              DType::Float16)),
          m_channels(pass.result[m_y.arrangement.axis]),
          m_inputBlocks(ceilDivide(pass.x.shape()[pass.x.arrangement.axis], m_lanes)),
          m_taps(pass.window[0].kernel * pass.window[1].kernel),
          m_pool(pass.pooling ? pass.poolWindow
                              : PlaneWindow{{{.input = pass.window[0].output, .output = pass.window[0].output},
                                             {.input = pass.window[1].output, .output = pass.window[1].output}}})
    {
        if (pass.kind != Kind::PoolOnly)
            std::tie(m_scales, m_biases) = std::pair(Tensor::of({std::ssize(pass.scales)}, pass.scales),
                                                     Tensor::of({std::ssize(pass.biases)}, pass.biases));
    }

    Held run()
    {
        chooseTile();
        const Shape counts{std::ssize(m_pass.items), ceilDivide(m_pool[0].output, m_tile[0]),
                           ceilDivide(m_pool[1].output, m_tile[1]), ceilDivide(m_channels, m_width)};
        for (int64_t index = 0; index < elementCount(counts); ++index) {
            const Shape at = coordinatesOf(index, counts);
            const std::array begin{at[1] * m_tile[0], at[2] * m_tile[1]};
            const std::array count{std::min(m_tile[0], m_pool[0].output - begin[0]),
                                   std::min(m_tile[1], m_pool[1].output - begin[1])};
            const Tile::Span channels{at[3] * m_width, std::min((at[3] + 1) * m_width, m_channels), m_channels};
            const int64_t first = (at[0] * m_pool[0].output + begin[0]) * m_pool[1].output + begin[1];
            const Tile::Span positions{first, first + (count[0] - 1) * m_pool[1].output + count[1],
                                       counts[0] * m_pool[0].output * m_pool[1].output};
            if (m_assembler.beginTile(index, elementCount(counts), {positions, channels}))
                m_staged = {};
            emitTile(at[0], begin, count, channels);
        }
        m_assembler.run();
        return m_y;
    }

private:
    static std::string titleOf(const TiledPass& pass)
    {
        if (pass.kind == Kind::PoolOnly)
            return "pool";
        return formatted("{}{}{}", pass.x.arrangement.layout == Layout::NC1HWC0 ? "convolve" : "multiply",
                         pass.activation ? ", activate" : "", pass.pooling ? ", pool" : "");
    }

    int64_t capacityOf(Memory buffer) const { return m_chip.target.capacityOf(buffer); }
    int64_t blockBytes() const { return m_lanes * elementSize(m_type); }

    /// How much of the depth a tile of this size can take at a time; 0 if it does not fit.
    int64_t chunkFor(int64_t rows, int64_t columns) const
    {
        constexpr int64_t spareBytes = 32;
        const std::array made{reachOf(m_pool[0], rows), reachOf(m_pool[1], columns)};
        const int64_t positions = made[0] * made[1];
        const int64_t slab = reachOf(m_pass.window[0], made[0]) * reachOf(m_pass.window[1], made[1]) * blockBytes();
        const int64_t finishing =
            m_width * (8 + 2 * positions + (m_pass.pooling ? 2 * rows * columns : 0)) + spareBytes;
        if (m_pass.kind != Kind::Matrix)
            return finishing + slab + m_taps * blockBytes() + 4 * positions * m_width <= capacityOf(Memory::Unified)
                       ? 1
                       : 0;
        if (finishing > capacityOf(Memory::Unified) || 4 * positions * m_width > capacityOf(Memory::L0C))
            return 0;
        // A chunk may begin in the middle of one input block's taps and end in another's.
        const int64_t slabs = capacityOf(Memory::L1) / 2 / slab;
        return std::min({m_inputBlocks * m_taps, capacityOf(Memory::L0A) / (positions * blockBytes()),
                         std::min(capacityOf(Memory::L0B), capacityOf(Memory::L1) / 2) / (m_width * blockBytes()),
                         slabs >= m_inputBlocks ? INT64_MAX
                         : slabs == 0           ? 0
                                                : (slabs - 1) * m_taps + 1});
    }

    /// Whole rows if any fit, and otherwise an even share of one.
    void chooseTile()
    {
        const auto side =
            static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(std::sqrt(capacityOf(Memory::L0C) / 4))));
        m_width = m_pass.kind == Kind::Matrix ? std::min(std::max(side, m_y.arrangement.block), m_channels) : m_lanes;
        const auto largest = [](int64_t most, auto fits) {
            const int64_t size = *std::ranges::partition_point(std::views::iota(1L, most + 1), fits) - 1;
            return size == 0 ? 0 : ceilDivide(most, ceilDivide(most, size));
        };
        const int64_t columns = largest(m_pool[1].output, [&](int64_t size) { return chunkFor(1, size) > 0; });
        if (columns == 0)
            throw Unsupported("not even its smallest tile fits the buffers");
        m_tile = {largest(m_pool[0].output, [&](int64_t size) { return chunkFor(size, columns) > 0; }), columns};
        m_chunk = chunkFor(m_tile[0], m_tile[1]);
    }

    /// [blocks, rows, columns, lanes] of one image or matrix.
    Region planesOf(const Held& held, int64_t itemOffset, int64_t firstBlock, int64_t blocks,
                    std::array<int64_t, 2> first, std::array<int64_t, 2> sizes)
    {
        const Arrangement& arrangement = held.arrangement;
        const Extents strides{arrangement.strides[arrangement.axis], m_isImage ? arrangement.strides[2] : 0,
                              arrangement.block, 1};
        return m_assembler.inMain(held.stored,
                                  itemOffset + firstBlock * strides[0] + first[0] * strides[1] + first[1] * strides[2],
                                  {blocks, sizes[0], sizes[1], arrangement.block}, strides);
    }

    /// Brings an operand into its half of L1, unless it is there from the last tile.
    Region stage(size_t half, const Region& source)
    {
        const Region staged =
            Region::dense(Memory::L1, m_type, static_cast<int64_t>(half) * capacityOf(Memory::L1) / 2, source.sizes);
        if (std::exchange(m_staged[half], {source.offset, source.sizes}) != std::pair(source.offset, source.sizes) ||
            !m_chip.reuses || source.count() == 0)
            m_assembler.issue({Opcode::Load, staged, source});
        return staged;
    }

    Region sumOnMatrixUnit(const TiledPass::Item& item, const Part& part, Tile::Span channels)
    {
        const int64_t width = channels.end - channels.begin;
        const int64_t depth = m_inputBlocks * m_taps;
        const int64_t half = capacityOf(Memory::L1) / 2;
        const bool keepsInput =
            m_chip.reuses && m_inputBlocks * part.window[0].input * part.window[1].input * blockBytes() <= half;
        const bool keepsWeights = m_chip.reuses && depth * width * blockBytes() <= half;
        const Arrangement& filters = m_pass.weights.arrangement;
        const Region weights =
            m_assembler.inMain(m_pass.weights.stored, item.weights + channels.begin * m_lanes,
                               {1, depth, width, m_lanes}, {0, filters.strides[filters.axis] / m_taps, m_lanes, 1});
        const Region sums = Region::dense(Memory::L0C, m_type == DType::Int8 ? DType::Int32 : DType::Float32, 0,
                                          {1, part.window[0].output, part.window[1].output, width});
        for (int64_t begin = 0; begin < depth; begin += m_chunk) {
            const int64_t end = std::min(begin + m_chunk, depth);
            const int64_t firstBlock = keepsInput ? 0 : begin / m_taps;
            const int64_t blocks = keepsInput ? m_inputBlocks : ceilDivide(end, m_taps) - firstBlock;
            const Region left = m_assembler.issue(
                {.opcode = Opcode::Unfold,
                 .y = Region::dense(Memory::L0A, m_type, 0, {sums.sizes[1], sums.sizes[2], end - begin, m_lanes}),
                 .a = stage(0, planesOf(m_pass.x, item.x, firstBlock, blocks, part.first, part.inputs())),
                 .numbers = m_pass.zeroPoints,
                 .window = part.window,
                 .firstBlock = begin - firstBlock * m_taps});
            Region staged =
                keepsWeights ? stage(1, weights).sliced(1, begin, end) : stage(1, weights.sliced(1, begin, end));
            std::swap(staged.sizes[1], staged.sizes[2]);
            std::swap(staged.strides[1], staged.strides[2]);
            const Region right =
                m_assembler.issue({Opcode::Load, Region::dense(Memory::L0B, m_type, 0, staged.sizes), staged});
            m_assembler.issue({.opcode = Opcode::Macc,
                               .y = sums,
                               .a = left,
                               .b = right,
                               .accumulates = begin > 0,
                               .numbers = m_pass.zeroPoints});
        }
        return sums;
    }

    Region loadPlane(const TiledPass::Item& item, const Part& part, Tile::Span channels)
    {
        return m_assembler.load(planesOf(m_pass.x, item.x, channels.begin / m_lanes, 1, part.first, part.inputs()),
                                m_type);
    }

    Region sumOnVectorUnit(const TiledPass::Item& item, const Part& part, Tile::Span channels)
    {
        const Region sums = m_assembler.scratch(m_type == DType::Int8 ? DType::Int32 : DType::Float32,
                                                {1, part.window[0].output, part.window[1].output, m_lanes});
        const Region weights = planesOf(m_pass.weights, 0, channels.begin / m_lanes, 1, {},
                                        {m_pass.window[0].kernel, m_pass.window[1].kernel});
        m_assembler.issue({.opcode = Opcode::Depthwise,
                           .y = sums,
                           .a = loadPlane(item, part, channels),
                           .b = m_assembler.load(weights, m_type),
                           .numbers = m_pass.zeroPoints,
                           .window = part.window});
        return sums.sliced(3, 0, channels.end - channels.begin);
    }

    void emitTile(int64_t index, std::array<int64_t, 2> begin, std::array<int64_t, 2> count, Tile::Span channels)
    {
        const TiledPass::Item& item = m_pass.items[index];
        const int64_t width = channels.end - channels.begin;
        const Part pooled(m_pool, begin, count);
        const Part part(m_pass.window, pooled.first, pooled.inputs());
        Region tile;
        if (m_pass.kind == Kind::PoolOnly) {
            tile = loadPlane(item, part, channels).sliced(3, 0, width);
        } else {
            const Region sums = m_pass.kind == Kind::Matrix ? sumOnMatrixUnit(item, part, channels)
                                                            : sumOnVectorUnit(item, part, channels);
            const auto perChannel = [&](const Tensor& values) {
                return m_assembler.load(
                    m_assembler.inMain(values, item.channel + channels.begin, {1, 1, 1, width}, {0, 0, 0, 1}),
                    DType::Float32);
            };
            tile = m_assembler.issue({Opcode::Scale, m_assembler.scratch(DType::Float16, sums.sizes), sums,
                                      perChannel(m_scales), perChannel(m_biases)});
        }
        if (const auto& activation = m_pass.activation)
            m_assembler.apply(activation->function, tile, tile, activation->a, activation->b);
        if (m_pass.pooling)
            tile = m_assembler.issue({.opcode = Opcode::Pool,
                                      .y = m_assembler.scratch(DType::Float16, {1, count[0], count[1], width}),
                                      .a = tile,
                                      .function = std::to_underlying(*m_pass.pooling),
                                      .window = pooled.window});
        store(tile, index, begin, channels);
    }

    /// Whole blocks of channels at once, and any part of one by itself, so that the padding stays as it is.
    void store(const Region& tile, int64_t item, std::array<int64_t, 2> begin, Tile::Span channels)
    {
        const int64_t block = m_y.arrangement.block;
        const int64_t itemSize = m_y.stored.count() / std::ssize(m_pass.items);
        for (int64_t first = channels.begin; first < channels.end;) {
            const int64_t lanes = std::min(block - first % block, channels.end - first);
            const int64_t blocks = lanes == block ? (channels.end - first) / block : 1;
            Region from = tile.sliced(3, first - channels.begin, first - channels.begin + lanes);
            std::tie(from.sizes[0], from.strides[0]) = std::pair(blocks, block);
            const Region to =
                planesOf(m_y, item * itemSize, first / block, blocks, begin, {tile.sizes[1], tile.sizes[2]});
            m_assembler.issue({Opcode::Store, to.sliced(3, first % block, first % block + lanes), from});
            first += blocks * lanes;
        }
    }

    const Chip& m_chip;
    const TiledPass& m_pass;
    Assembler m_assembler;
    DType m_type;
    int64_t m_lanes;
    bool m_isImage;
    Held m_y;
    int64_t m_channels;
    int64_t m_inputBlocks;
    int64_t m_taps;
    PlaneWindow m_pool; ///< Of one tap, if there is no pool.
    Tensor m_scales;
    Tensor m_biases;

    std::array<int64_t, 2> m_tile{};
    int64_t m_width = 0; ///< A tile's channels.
    int64_t m_chunk = 0;
    std::array<std::pair<int64_t, Extents>, 2> m_staged{}; ///< What each half of L1 holds.
};

} // namespace

Held runTiled(const Chip& chip, const TiledPass& pass)
{
    return Tiler(chip, pass).run();
}

} // namespace opscope::npu
