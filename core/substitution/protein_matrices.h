#ifndef CORE_SUBSTITUTION_PROTEIN_MATRICES_H_
#define CORE_SUBSTITUTION_PROTEIN_MATRICES_H_

#include <array>

namespace coppice {

// A published matrix over ARNDCQEGHILKMFPSTWYV.
struct ProteinMatrix {
  std::array<double, 190> exchanges;  // The lower triangle, row by row.
  std::array<double, 20> frequencies;
};

extern const ProteinMatrix kLg, kWag, kJtt, kDayhoff, kMtRev, kCpRev, kMtMam, kMtZoa;

}  // namespace coppice

#endif  // CORE_SUBSTITUTION_PROTEIN_MATRICES_H_
