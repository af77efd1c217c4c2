#include "backends/cuda/gpu_connection.h"

#include "core/system/installation.h"

#include <dlfcn.h>

namespace opscope {

std::unique_ptr<const Gpu> openGpu(const std::filesystem::path& plugin)
{
    // Never closed, as tensors that the plugin made may outlive everything else.
    void* library = dlopen(plugin.c_str(), RTLD_NOW | RTLD_LOCAL);
    void* open = library ? dlsym(library, "opscopeOpenGpu") : nullptr;
    if (!open)
        throw Error("the CUDA plugin needs the cuBLAS of CUDA 13 and cuDNN 9, and did not load: {}", dlerror());
    return std::unique_ptr<const Gpu>(reinterpret_cast<decltype(&opscopeOpenGpu)>(open)());
}

std::unique_ptr<const Gpu> openInstalledGpu()
{
    const auto plugin = installationFolder() / OPSCOPE_CUDA_PLUGIN;
    if (!std::filesystem::exists(plugin))
        throw Error("opscope was built without the CUDA plugin; install CUDA 13 and cuDNN 9, and build it afresh");
    // Asked first, since the plugin's libraries take long to load.
    if (!dlopen("libcuda.so.1", RTLD_LAZY))
        throw Error("there is no NVIDIA driver (libcuda.so.1)");
    return openGpu(plugin);
}

std::expected<const Gpu*, std::string> GpuConnection::find()
{
    std::call_once(m_opened, [this] {
        try {
            m_gpu = m_open();
        } catch (const Failure& failure) {
            m_gpu = std::unexpected(failure.what());
        }
    });
    return m_gpu.transform([](const auto& gpu) { return gpu.get(); });
}

const Gpu& GpuConnection::gpu()
{
    const auto found = find();
    if (!found)
        throw DeviceFailure("{}", found.error());
    return **found;
}

void GpuConnection::forgetClosedModels()
{
    std::erase_if(m_weights, [&](const auto& weight) {
        m_bytesKept -= weight.first.expired() && weight.second.kept.storage() ? sizeInMemory(weight.second.kept) : 0;
        return weight.first.expired();
    });
    m_nextSweep = std::chrono::steady_clock::now() + std::chrono::seconds(1);
}

Tensor GpuConnection::load(const LazyTensor& weight, const Workers& workers)
{
    const std::scoped_lock lock(m_mutex);
    if (auto storage = m_weights[weight.identity()].storage.lock())
        return {weight.dtype(), weight.shape(), std::move(storage)};
    if (std::chrono::steady_clock::now() >= m_nextSweep) // A sweep for each weight would be quadratic.
        forgetClosedModels();
    Tensor onHost = weight.read(workers);
    try {
        const Tensor onGpu = gpu().upload(onHost);
        const bool hasRoom = m_bytesKept + sizeInMemory(onGpu) <= gpu().memory() / 2;
        m_weights[weight.identity()] = {onGpu.storage(), hasRoom ? onGpu : Tensor()};
        m_bytesKept += hasRoom ? sizeInMemory(onGpu) : 0;
        return onGpu;
    } catch (const DeviceFailure&) {
        return onHost; // The step will try again, and its failure names the node.
    }
}

} // namespace opscope
