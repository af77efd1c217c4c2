#pragma once

#include "views/state/document.h"

#include <QDialog>

class QComboBox;
class QLabel;
class QLineEdit;
class QSpinBox;

namespace opscope {

/// Where each input comes from, how images are prepared, and the sizes of free dimensions.
class InputsDialog : public QDialog {
    Q_OBJECT

public:
    InputsDialog(Document& document, QWidget* parent);
    void accept() override;

private:
    struct InputRow {
        std::string name;
        QLineEdit* file;
        QLineEdit* shape; ///< Null if it is fixed.
    };

    QLayout* withBrowseButton(QLineEdit* edit);
    QWidget* makeSources();
    QWidget* makeRandom();
    QWidget* makeImages();

    Document& m_document;
    QLineEdit* m_allInputs = nullptr;
    std::vector<InputRow> m_rows;
    std::map<std::string, QSpinBox*> m_dimensions;
    QLineEdit* m_seed = nullptr;
    QComboBox* m_channelOrder = nullptr;
    QLineEdit* m_scale = nullptr;
    QLineEdit* m_mean = nullptr;
    QLineEdit* m_deviation = nullptr;
    QLabel* m_error;
};

} // namespace opscope
