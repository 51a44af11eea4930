// Rate matrices, the only values that cross as Eigen's.

#include <RcppEigen.h>

#include "bridge.h"

namespace coppice::r {

Spec::RateMatrix ReadRateMatrix(SEXP model) {
  SEXP q = Field(model, "q");
  if (!Rf_isReal(q) || !Rf_isMatrix(q) || Rf_nrows(q) != Rf_ncols(q) || Rf_nrows(q) < 2) {
    Refuse("model", "must be a square numeric matrix of at least two states.");
  }
  const Eigen::MatrixXd by_row = Rcpp::as<Eigen::Map<Eigen::MatrixXd>>(q).transpose();
  return {.q = {by_row.data(), by_row.data() + by_row.size()},
          .root = ReadNumbers(Field(model, "root"), "root")};
}

}  // namespace coppice::r
