#ifndef TESTS_SUPPORT_SCENARIO_H_
#define TESTS_SUPPORT_SCENARIO_H_

#include <cstdlib>
#include <string>
#include <vector>

#include "core/posterior/target.h"
#include "core/random/random.h"

namespace coppice {

// A model in a few words, from which a truth and its data can be drawn.
struct Scenario {
  std::string name;
  std::string prior = "uniform";
  std::vector<std::string> models = {"JC2"};
  int taxa = 12;
  int sites = 100;           // Of each part.
  std::string rate = "0.1";  // This and those below are numbers or priors.
  std::string branch = "exp(1)";
  std::vector<std::string> tree_parameters;
  std::string rate_sd;
  bool dated_tips = false;
};

// Whether .ci/full has asked for the slow, more exact form of a test.
inline bool LongTests() { return std::getenv("COPPICE_LONG_TESTS") != nullptr; }

// The model, without data.
Model ModelOf(const Scenario& scenario);

// Draws a state from the prior, and gives `model` data that evolved under it.
State Simulate(const Scenario& scenario, Model& model, Random& random);

}  // namespace coppice

#endif  // TESTS_SUPPORT_SCENARIO_H_
