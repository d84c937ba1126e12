#include "spec/core/csv.hpp"

#include <csv.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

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

Records readRecords(std::string_view text, char separator) {
  const auto onCell = [](void* bytes, std::size_t size, void* context) {
    auto& records = *static_cast<Records*>(context);
    Record& record = records.all.back();
    if (record.cells.empty()) record.line = records.line;
    record.cells.emplace_back(size == 0 ? "" : trimmed({static_cast<char*>(bytes), size}));
  };
  const auto onRecord = [](int, void* context) {
    static_cast<Records*>(context)->all.emplace_back();
  };
  csv_parser parser{};
  csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI);
  csv_set_delim(&parser, separator);
  // The library would otherwise take a separating tab for padding.
  csv_set_space_func(&parser, [](unsigned char c) { return c == ' ' ? 1 : 0; });
  Records records;
  while (!text.empty() && records.wellQuoted) {
    const std::size_t size = std::min(text.find('\n'), text.size() - 1) + 1;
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
    cells.emplace(columnName(header.cells[index]), std::move(record.cells[index]));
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
    constexpr auto kFreeColumns = std::to_array<std::string_view>(
        {"note", "notes", "comment", "comments", "remark", "remarks"});
    // A misspelt optional column would silently change the meaning of every row.
    for (const std::string& cell : header->cells) {
      const std::string name = columnName(cell);
      if (!name.empty() && std::ranges::count(kFreeColumns, name) == 0 &&
          std::ranges::count(required, name) + std::ranges::count(optional, name) == 0) {
        throw InputError(fmt::format("{}:{}", file, header->line),
                         fmt::format("unknown column '{}'; the columns are {} {}{}", cell,
                                     fmt::join(required, " "), fmt::join(optional, " "),
                                     didYouMean(name, optional)));
      }
    }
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
