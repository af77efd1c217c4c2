#pragma once

#include "views/common/rich_page.h"
#include "views/state/run_controller.h"

namespace opscope {

/// The verdict so far, and each fault in a sentence with pictures of the evidence.
class FindingsPanel : public RichPage {
    Q_OBJECT

public:
    FindingsPanel(Document& document, RunController& run, QWidget* parent = nullptr);

    /// Whether pictures are still being made.
    bool isDrawing() const { return m_pictureMaker.isBusy(); }

signals:
    void tensorChosen();
    void repairChosen();

protected:
    QString compose() override;

private:
    QString cardOf(const Finding& finding);
    QString evidenceOf(const Finding& finding);
    /// Where the fault showed.
    const Layer* witnessOf(const Finding& finding) const;

    Document& m_document;
    RunController& m_run;
    std::map<size_t, std::vector<QImage>> m_evidence; ///< By step; empty while they are being made.
    JobQueue m_pictureMaker;
};

} // namespace opscope
