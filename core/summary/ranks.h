#ifndef CORE_SUMMARY_RANKS_H_
#define CORE_SUMMARY_RANKS_H_

#include <cstddef>
#include <span>
#include <vector>

namespace coppice {

// The places of the values in increasing order, with ties in their given order. Linear time.
void SortPlaces(std::span<const double> values, std::vector<int>& places);

// Rank-normalises columns of one size (Vehtari et al. 2021), one at a time.
class Ranker {
 public:
  explicit Ranker(size_t size);

  void Rank(std::span<const double> values);
  std::span<const double> sorted() const { return sorted_; }
  // Each value's normal score. Tied values share that of their mean rank.
  std::span<const double> scores() const { return scores_; }
  // The same for the distances from the median.
  std::span<const double> FoldedScores();

 private:
  void Score(std::span<const double> sorted, std::span<const int> places,
             std::vector<double>& scores) const;

  std::vector<double> quantiles_;  // By rank.
  std::vector<int> places_, folded_places_;
  std::vector<double> sorted_, distances_, scores_, folded_scores_;
};

}  // namespace coppice

#endif  // CORE_SUMMARY_RANKS_H_
