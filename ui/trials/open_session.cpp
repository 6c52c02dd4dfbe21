#include "ui/trials/open_session.h"

#include "core/session/session.h"

#include <QCoreApplication>
#include <QDateTime>
#include <QDir>
#include <QStandardPaths>

namespace jetdyno {
namespace {

QString freshPath()
{
    const QDir folder(QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/jetdyno/sessions");
    // If this fails, so does the first write, which tells the user why.
    folder.mkpath(".");
    const QString stem = folder.filePath(QDateTime::currentDateTime().toString("yyyy-MM-dd_HH-mm-ss"));
    QString path = stem + sessionExtension;
    for (int copy = 2; QFile::exists(path); ++copy)
        path = stem + "_" + QString::number(copy) + sessionExtension;
    return path;
}

} // namespace

void OpenSession::startNew()
{
    m_model.replace({});
    m_machine.reset();
    m_path.clear();
    m_hasUnsavedTrials = false;
    emit changed();
}

std::vector<std::string> OpenSession::open(const QString& path, bool mayBeNew)
{
    const bool isNew = mayBeNew && QFileInfo(path).size() == 0;
    Session session = isNew ? Session{} : readSession(path.toStdString());
    m_model.replace(std::move(session.trials));
    m_machine = isNew ? std::optional<Machine>() : session.machine;
    m_path = QFileInfo(path).absoluteFilePath();
    m_hasUnsavedTrials = false;
    emit changed();
    return session.warnings;
}

void OpenSession::saveAs(const QString& path)
{
    // Writing the file again from memory for no reason would drop any line that could not be read.
    if (m_hasUnsavedTrials || QFileInfo(path) != QFileInfo(m_path) || !QFile::exists(path))
        writeSession(path.toStdString(), m_machine.value(), listOf(trials()));
    m_path = QFileInfo(path).absoluteFilePath();
    m_hasUnsavedTrials = false;
    emit changed();
}

std::string OpenSession::pathForRun(const Machine& machine)
{
    if (m_machine && !m_machine->isSameHardware(machine))
        startNew();
    if (!m_machine) {
        m_machine = machine;
        m_path = m_path.isEmpty() ? freshPath() : m_path;
        emit changed();
    }
    return m_path.toStdString();
}

} // namespace jetdyno
