#pragma once

#include "backends/cuda/gpu.h"
#include "core/execution/backend.h"

#include <chrono>

namespace opscope {

/// Loads a plugin and opens its GPU. Throws, saying what is missing.
std::unique_ptr<const Gpu> openGpu(const std::filesystem::path& plugin);
/// The same for the plugin that was built with this program.
std::unique_ptr<const Gpu> openInstalledGpu();

/// A GPU that is opened when first needed, and the weights on it. The CUDA backends share one. Thread safe.
class GpuConnection {
public:
    using Opener = std::function<std::unique_ptr<const Gpu>()>;

    explicit GpuConnection(Opener open) : m_open(std::move(open)) {}

    /// The GPU, or why there is none.
    std::expected<const Gpu*, std::string> find();
    /// Throws DeviceFailure if there is none.
    const Gpu& gpu();

    /// Weights stay while their model lives, up to half of the GPU's memory. Past that, only while they are in use.
    Tensor load(const LazyTensor& weight, const Workers& workers);

private:
    struct Resident {
        std::weak_ptr<const Storage> storage;
        Tensor kept;
    };

    void forgetClosedModels();

    Opener m_open;
    std::once_flag m_opened;
    std::expected<std::unique_ptr<const Gpu>, std::string> m_gpu;

    std::mutex m_mutex;
    std::map<std::weak_ptr<const void>, Resident, std::owner_less<>> m_weights;
    int64_t m_bytesKept = 0;
    std::chrono::steady_clock::time_point m_nextSweep;
};

} // namespace opscope
