#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tilecert::spec {

class CsvRow {
 public:
  CsvRow(std::string place, std::map<std::string, std::string, std::less<>> cells)
      : place_(std::move(place)), cells_(std::move(cells)) {}

  /// The cell as typed; empty if the table lacks that column.
  [[nodiscard]] const std::string& text(std::string_view column) const;
  /// The cell in lower case, for keywords.
  [[nodiscard]] std::string word(std::string_view column) const;
  [[nodiscard]] std::vector<std::string> words(std::string_view column) const;
  [[nodiscard]] double number(std::string_view column) const;
  [[nodiscard]] bool yes(std::string_view column) const;

  /// Throws an `InputError` that names the file, the line and the column.
  [[noreturn]] void reject(std::string_view column, std::string_view cause) const;

 private:
  std::string place_;
  std::map<std::string, std::string, std::less<>> cells_;
};

/// Reads a table as spreadsheets save it: with commas, semicolons or tabs, and with any title or
/// empty rows. The header is the first row that holds every required column.
std::vector<CsvRow> parseCsv(std::string_view text, std::string_view file,
                             const std::vector<std::string>& required,
                             const std::vector<std::string>& optional = {});

/// One line of CSV. A cell that a spreadsheet would run as a formula is kept as text.
std::string csvLine(const std::vector<std::string>& cells);

}  // namespace tilecert::spec
