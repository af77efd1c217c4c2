#pragma once

#include "core/dumps/npz.h"
#include "core/job/debugger.h"

#include <QTemporaryDir>

namespace opscope {

Environment testEnvironment();

/// Normally distributed, and the same for the same seed.
Tensor randomTensor(const Shape& shape, unsigned seed, float deviation = 1);

/// A model in ONNX's text syntax, from `graph` without its header. Each `$name[2,3]` becomes a random weight that
/// depends only on its name, declared where it stands.
std::string modelText(const std::string& graph, int opset = 20);
ModelPtr modelOf(const std::string& graph, int opset = 20);
/// `text` with its one `from` replaced.
std::string replaced(std::string text, const std::string& from, const std::string& to);

/// A small network with named nodes: conv1, relu1, pool, conv2, relu2, add, flatten, fc and softmax.
extern const std::string classifier;
/// The same with the pool's padding on the wrong side.
std::string classifierWithWrongPads();

/// What `work` throws, or "nothing".
QString failureOf(const std::function<void()>& work);

/// A folder of files that goes when the test ends.
class Scratch {
public:
    std::filesystem::path operator/(const std::string& name) const
    {
        return std::filesystem::path(m_folder.path().toStdString()) / name;
    }
    std::filesystem::path write(const std::string& name, std::string_view content) const;
    std::filesystem::path model(const std::string& name, const std::string& graph, int opset = 20) const;
    std::filesystem::path npz(const std::string& name, const NamedData& data) const;

private:
    QTemporaryDir m_folder;
};

PlanPtr planOf(const Request& request, const Environment& environment = testEnvironment());
Results resultsOf(const Request& request, const Environment& environment = testEnvironment());
/// A model's seeded random inputs, and then every layer, by name.
NamedData tensorsOf(const std::filesystem::path& model, uint64_t seed = 0);

/// The labels of the nodes at fault, joined by spaces.
QString culpritsOf(const Results& results);
Status statusOf(const Results& results, const std::string& tensor);

} // namespace opscope
