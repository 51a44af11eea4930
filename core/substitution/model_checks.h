#ifndef CORE_SUBSTITUTION_MODEL_CHECKS_H_
#define CORE_SUBSTITUTION_MODEL_CHECKS_H_

#include "absl/status/status.h"
#include "core/substitution/model_spec.h"

namespace coppice {

// Checks the values of a model, whether they came in braces, by name or as a matrix.
absl::Status CheckValues(const ModelSpec& spec);

}  // namespace coppice

#endif  // CORE_SUBSTITUTION_MODEL_CHECKS_H_
