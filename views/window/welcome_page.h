#pragma once

#include "views/common/rich_page.h"

namespace opscope {

class FileCommands;
struct Example;

/// What the window shows until a model is open.
class WelcomePage : public RichPage {
    Q_OBJECT

public:
    explicit WelcomePage(FileCommands& files, QWidget* parent = nullptr) : RichPage(parent), m_files(files) {}

protected:
    QString compose() override;

private:
    QString cardOf(const Example& example);

    FileCommands& m_files;
};

} // namespace opscope
