#include "ui/common/notice.h"

#include "ui/common/colours.h"
#include "ui/common/qt_text.h"

#include <QHBoxLayout>
#include <QPainter>
#include <QToolButton>

namespace jetdyno {

Notice::Notice(QWidget* parent) : QFrame(parent), m_text(plainLabel("noticeText"))
{
    setObjectName("notice");
    auto* dismiss = new QToolButton;
    dismiss->setText(tr("Dismiss"));
    dismiss->setAutoRaise(true);
    connect(dismiss, &QToolButton::clicked, this, &QWidget::hide);

    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(14, 4, 4, 4);
    layout->addWidget(m_text, 1);
    layout->addWidget(dismiss);
    hide();
}

void Notice::report(const std::string& problem)
{
    m_text->setText(asSentence(problem));
    show();
}

void Notice::paintEvent(QPaintEvent* /*event*/)
{
    const Colours colours(palette());
    QPainter painter(this);
    painter.fillRect(rect(), blend(colours.background, colours.error, 0.14F));
    painter.fillRect(0, 0, 4, height(), colours.error);
}

} // namespace jetdyno
