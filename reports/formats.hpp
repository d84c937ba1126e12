#pragma once

#include "conformance/results/results.hpp"

/// The reports; docs/reports.md describes them. None depends on time, host or the number of jobs.
namespace tilecert::reports {

std::string matrixCsv(const conformance::Results& results);
std::string matrixMarkdown(const conformance::Results& results);
std::string junitXml(const conformance::Results& results);
std::string indexHtml(const conformance::Results& results);

/// The text of a compiled-in part of the page, by file name.
std::string_view embeddedPage(std::string_view name);

}  // namespace tilecert::reports
