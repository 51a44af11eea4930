#ifndef CORE_ANALYSIS_REPORT_TABLE_H_
#define CORE_ANALYSIS_REPORT_TABLE_H_

#include <initializer_list>
#include <string>
#include <string_view>

#include "core/io/table.h"

namespace coppice {

// Builds the text of a TSV file, cell by cell.
class TsvText {
 public:
  TsvText& Words(std::initializer_list<std::string_view> cells) {
    for (const std::string_view cell : cells) {
      AppendCell(cell, '\t', text_);
      text_ += '\t';
    }
    return *this;
  }
  TsvText& Numbers(std::initializer_list<double> cells, int digits = 7) {
    for (const double cell : cells) {
      AppendNumber(cell, digits, text_);
      text_ += '\t';
    }
    return *this;
  }
  // After at least one cell.
  void EndRow() { text_.back() = '\n'; }
  const std::string& text() const { return text_; }

 private:
  std::string text_;
};

}  // namespace coppice

#endif  // CORE_ANALYSIS_REPORT_TABLE_H_
