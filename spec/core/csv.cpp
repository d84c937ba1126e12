#include "spec/core/csv.hpp"

#include <csv.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <locale>
#include <set>
#include <utility>

#include "spec/core/errors.hpp"
#include "spec/core/suggestion.hpp"
#include "spec/core/text.hpp"

namespace tilecert::spec {
namespace {

struct Record {
  int line = 0;
  std::vector<std::string> cells;
};

/// The last record is the one being read. It keeps its cells if a quote is never closed.
struct Records {
  std::vector<Record> all{1};
  int line = 0;
  bool wellQuoted = true;
};

/// Excel's "CSV (Macintosh)" ends its lines with a carriage return alone.
char lineEndOf(std::string_view text) {
  const std::size_t first = text.find_first_of("\r\n");
  const bool isAlone = first != std::string_view::npos && text[first] == '\r' &&
                       !text.substr(first).starts_with("\r\n");
  return isAlone ? '\r' : '\n';
}

void requireSmallUtf8(std::string_view text, std::string_view file) {
  constexpr std::size_t kLimitMib = 16;
  if (text.size() > kLimitMib << 20)
    throw InputError(file, fmt::format("the table is larger than {} MiB", kLimitMib));
  const std::u8string rest(std::ranges::find_if(text, [](unsigned char c) { return c > 0x7f; }),
                           text.end());
  std::mbstate_t state{};
  const std::size_t validBytes =
      std::use_facet<std::codecvt<char32_t, char8_t, std::mbstate_t>>(std::locale::classic())
          .length(state, rest.data(), rest.data() + rest.size(), rest.size());
  if (validBytes == rest.size()) return;
  const std::string_view before = text.substr(0, text.size() - rest.size() + validBytes);
  throw InputError(fmt::format("{}:{}", file, 1 + std::ranges::count(before, lineEndOf(text))),
                   "expected UTF-8 text; in a spreadsheet, save it as CSV UTF-8");
}

/// Text pasted from a page brings no-break spaces, which look like any other.
std::string withPlainSpaces(std::string_view cell) {
  constexpr std::string_view kNoBreakSpace = "\xC2\xA0";
  if (cell.find(kNoBreakSpace) == std::string_view::npos) return std::string(trimmed(cell));
  return std::string(trimmed(replaced(cell, kNoBreakSpace, " ")));
}

Records readRecords(std::string_view text, char separator) {
  const auto onCell = [](void* bytes, std::size_t size, void* context) {
    auto& records = *static_cast<Records*>(context);
    Record& record = records.all.back();
    if (record.cells.empty()) record.line = records.line;
    record.cells.push_back(size == 0 ? "" : withPlainSpaces({static_cast<char*>(bytes), size}));
  };
  const auto onRecord = [](int, void* context) {
    static_cast<Records*>(context)->all.emplace_back();
  };
  csv_parser parser{};
  csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI);
  csv_set_delim(&parser, separator);
  // The library would otherwise take a separating tab for padding.
  csv_set_space_func(&parser, [](unsigned char c) { return c == ' ' ? 1 : 0; });
  const char lineEnd = lineEndOf(text);
  Records records;
  while (!text.empty() && records.wellQuoted) {
    const std::size_t size = std::min(text.find(lineEnd), text.size() - 1) + 1;
    ++records.line;
    records.wellQuoted =
        csv_parse(&parser, std::to_address(text.begin()), size, onCell, onRecord, &records) == size;
    text.remove_prefix(size);
  }
  records.wellQuoted = records.wellQuoted && csv_fini(&parser, onCell, onRecord, &records) == 0;
  csv_free(&parser);
  return records;
}

std::string columnName(std::string_view cell) {
  std::string name = lowerCase(cell);
  std::ranges::replace(name, ' ', '_');
  return name;
}

bool isHeader(const Record& record, const std::vector<std::string>& required) {
  return std::ranges::all_of(required, [&](const std::string& column) {
    return std::ranges::find(record.cells, column, columnName) != record.cells.end();
  });
}

/// Gives each cell of the header the name of its column.
void nameColumns(Record& header, std::string_view file, const std::vector<std::string>& required,
                 const std::vector<std::string>& optional) {
  constexpr auto kFreeColumns = std::to_array<std::string_view>(
      {"note", "notes", "comment", "comments", "remark", "remarks"});
  const std::string place = fmt::format("{}:{}", file, header.line);
  std::set<std::string> seen;
  for (std::string& cell : header.cells) {
    const std::string written = std::exchange(cell, columnName(cell));
    if (cell.empty() || std::ranges::count(kFreeColumns, cell) > 0) continue;
    // A misspelt optional column would silently change the meaning of every row.
    if (std::ranges::count(required, cell) + std::ranges::count(optional, cell) == 0) {
      throw InputError(place, fmt::format("unknown column '{}'; the columns are {} {}{}", written,
                                          fmt::join(required, " "), fmt::join(optional, " "),
                                          didYouMean(cell, optional)));
    }
    if (!seen.insert(cell).second)
      throw InputError(place, fmt::format("two columns are called '{}'", written));
  }
}

CsvRow toRow(const Record& header, Record& record, std::string_view file) {
  const std::string place = fmt::format("{}:{}", file, record.line);
  std::map<std::string, std::string, std::less<>> cells;
  for (std::size_t index = 0; index < record.cells.size(); ++index) {
    if (record.cells[index].empty()) continue;
    if (index >= header.cells.size() || header.cells[index].empty()) {
      throw InputError(place, fmt::format("'{}' is in a column without a name; a cell that holds "
                                          "the separator needs quotes",
                                          record.cells[index]));
    }
    cells.emplace(header.cells[index], std::move(record.cells[index]));
  }
  return {place, std::move(cells)};
}

}  // namespace

const std::string& CsvRow::text(std::string_view column) const {
  static const std::string empty;
  const auto cell = cells_.find(column);
  return cell == cells_.end() ? empty : cell->second;
}

std::string CsvRow::word(std::string_view column) const { return lowerCase(text(column)); }

std::vector<std::string> CsvRow::words(std::string_view column) const {
  return split(word(column));
}

double CsvRow::number(std::string_view column) const {
  const auto value = parseNumber<double>(text(column));
  if (!value || !std::isfinite(*value) || *value < 0) {
    reject(column, fmt::format("expected a number such as 2.5, found '{}'", text(column)));
  }
  return *value;
}

bool CsvRow::yes(std::string_view column) const {
  const std::string answer = word(column);
  if (answer == "yes" || answer == "true") return true;
  if (answer == "no" || answer == "false") return false;
  reject(column, fmt::format("expected yes or no, found '{}'", text(column)));
}

void CsvRow::reject(std::string_view column, std::string_view cause) const {
  throw InputError(place_, fmt::format("column '{}': {}", column, cause));
}

std::vector<CsvRow> parseCsv(std::string_view text, std::string_view file,
                             const std::vector<std::string>& required,
                             const std::vector<std::string>& optional) {
  requireSmallUtf8(text, file);
  for (const char separator : {',', ';', '\t'}) {
    Records records = readRecords(text, separator);
    const auto header = std::ranges::find_if(
        records.all, [&](const Record& record) { return isHeader(record, required); });
    if (header == records.all.end()) continue;
    if (!records.wellQuoted) {
      const Record& last = records.all.back();
      throw InputError(fmt::format("{}:{}", file, last.cells.empty() ? records.line : last.line),
                       "a quote is out of place or never closed");
    }
    nameColumns(*header, file, required, optional);
    std::vector<CsvRow> rows;
    for (auto record = header + 1; record != records.all.end(); ++record) {
      if (std::ranges::all_of(record->cells, &std::string::empty)) continue;
      rows.push_back(toRow(*header, *record, file));
    }
    return rows;
  }
  throw InputError(fmt::format("{}:1", file),
                   fmt::format("expected a header with the columns {}", fmt::join(required, ", ")));
}

std::string csvLine(const std::vector<std::string>& cells) {
  std::vector<std::string> written;
  for (std::string cell : cells) {
    if (cell.find_first_of("=+-@\t\r") == 0 && !parseNumber<double>(cell)) cell.insert(0, "'");
    if (cell.find_first_of(",;\"\r\n") != std::string::npos) {
      std::string quoted(csv_write(nullptr, 0, cell.data(), cell.size()), '\0');
      csv_write(quoted.data(), quoted.size(), cell.data(), cell.size());
      cell = quoted;
    }
    written.push_back(cell);
  }
  return fmt::format("{}\n", fmt::join(written, ","));
}

}  // namespace tilecert::spec
