#pragma once

#include "views/state/run_controller.h"

class QWidget;

namespace opscope {

/// What the user can do to the selected node or tensor: what-ifs, pairs, formats and reproducers.
/// Each asks for what it needs, and changes the document; the model's file is never touched.
class NodeCommands : public QObject {
    Q_OBJECT

public:
    NodeCommands(Document& document, RunController& run, QWidget* window);

    /// The selected node, or the one that makes the selected tensor, or the one at which the run has stopped.
    const Node* node() const;
    ValueId value() const;

    void toggleBreakpoint();
    /// With no name, it asks for one.
    void changeAttribute(std::string name = {});
    void replaceFromFile();
    void takeReference();
    void moveToBackend();
    void pairWith();
    void changeFormat();
    void extract();

signals:
    void failed(const QString& message);

private:
    /// Nothing if the user cancels.
    std::optional<std::string> ask(const QString& title, const std::string& subject,
                                   const std::vector<std::string>& choices, const std::string& current,
                                   bool isEditable);
    void replaceOutput(const Node& node, const Tensor& tensor, const std::string& source);

    Document& m_document;
    RunController& m_run;
    QWidget* m_window;
};

} // namespace opscope
