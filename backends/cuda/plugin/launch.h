#pragma once

// How a kernel's body is run: on the GPU under nvcc, and in plain loops otherwise, so that any machine can test it.

#include "backends/cuda/plugin/runtime.h"

#include <algorithm>
#include <cstdint>

#ifdef __CUDACC__
#include <cub/warp/warp_reduce.cuh>
#define OPSCOPE_KERNEL __device__
#else
#define OPSCOPE_KERNEL
#endif

namespace opscope {

constexpr int warpThreads = 32;
constexpr int largestTeam = 1024;

/// Enough threads that each has a few elements of a lane.
inline int teamSizeFor(int64_t length)
{
    return length > 32768 ? largestTeam : static_cast<int>(std::clamp<int64_t>(length / 256, 1, 8)) * warpThreads;
}

#ifdef __CUDACC__

/// The threads that share one lane: a block.
struct Team {
    int rank;
    int size;

    /// Merges the members' values in a fixed order, and gives each of them the total.
    template <class T, class Merge>
    __device__ T total(T value, Merge merge) const
    {
        __shared__ typename cub::WarpReduce<T>::TempStorage scratch[largestTeam / warpThreads];
        __shared__ cub::Uninitialized<T> ofWarps[largestTeam / warpThreads];
        value = cub::WarpReduce<T>(scratch[rank / warpThreads]).Reduce(value, merge);
        __syncthreads(); // An earlier total may still be being read.
        if (rank % warpThreads == 0)
            ofWarps[rank / warpThreads].Alias() = value;
        __syncthreads();
        value = ofWarps[0].Alias();
        for (int warp = 1; warp < size / warpThreads; ++warp)
            value = merge(value, ofWarps[warp].Alias());
        return value;
    }
};

template <class Body>
__global__ void runThreads(int64_t count, const __grid_constant__ Body body)
{
    const int64_t threads = int64_t{gridDim.x} * blockDim.x;
    for (int64_t i = int64_t{blockIdx.x} * blockDim.x + threadIdx.x; i < count; i += threads)
        body(i);
}

template <class Body>
__global__ void __launch_bounds__(largestTeam) runTeams(int64_t count, const __grid_constant__ Body body)
{
    for (int64_t lane = blockIdx.x; lane < count; lane += gridDim.x)
        body(lane, Team{static_cast<int>(threadIdx.x), static_cast<int>(blockDim.x)});
}

constexpr int64_t mostBlocks = 1 << 14;

/// Calls `body(i)` for each i in [0, count), in any order.
template <class Body>
void forEach(int64_t count, Body body)
{
    constexpr int threads = 256;
    if (count > 0)
        runThreads<<<std::min(ceilDivide(count, threads), mostBlocks), threads>>>(count, body);
    checkCuda(cudaGetLastError(), "launching a kernel");
}

/// Calls `body(lane, team)` on every member of a team, for each lane in [0, count).
template <class Body>
void forEachLane(int64_t count, int teamSize, Body body)
{
    if (count > 0)
        runTeams<<<std::min(count, mostBlocks), teamSize>>>(count, body);
    checkCuda(cudaGetLastError(), "launching a kernel");
}

#else

struct Team {
    int rank = 0;
    int size = 1;

    template <class T, class Merge>
    T total(T value, Merge /*merge*/) const
    {
        return value;
    }
};

template <class Body>
void forEach(int64_t count, Body body)
{
    for (int64_t i = 0; i < count; ++i)
        body(i);
}

template <class Body>
void forEachLane(int64_t count, int /*teamSize*/, Body body)
{
    forEach(count, [&](int64_t lane) { body(lane, Team()); });
}

#endif

} // namespace opscope
