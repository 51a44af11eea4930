#ifndef CORE_SIMULATE_SITE_SOURCE_H_
#define CORE_SIMULATE_SITE_SOURCE_H_

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "core/priors/nested_trees.h"
#include "core/substitution/process.h"
#include "core/tree/tree.h"

namespace coppice {

// Evolves whole blocks of sites down a tree, an edge at a time. For SiteSimulator alone.
class SiteSource {
 public:
  static constexpr int kBlock = 256;
  using Row = std::array<uint8_t, kBlock>;

  // Draws each node's state from its edge's transition matrix.
  static absl::StatusOr<std::unique_ptr<SiteSource>> ByMatrices(const Tree& tree,
                                                                const Process& process, double rate,
                                                                uint64_t seed);
  // Draws the mutations on each piece, from a stream that is the piece's own.
  static absl::StatusOr<std::unique_ptr<SiteSource>> ByMutations(
      const Tree& tree, std::span<const NestedTrees::Piece> pieces, const Process& process,
      double rate, uint64_t seed);

  virtual ~SiteSource() = default;
  // Replaces the block by the next.
  virtual void Advance() = 0;
  std::span<Row> tips() { return std::span(rows_).first(num_tips_); }

 protected:
  SiteSource(const Tree& tree, const Process& process, uint64_t seed);
  // Draws the block's categories and its states at the root.
  void StartBlock();

  std::vector<int> edges_;  // In preorder.
  std::vector<int> parent_;
  std::vector<double> category_rates_;  // That of the invariant sites is last.
  std::vector<Row> rows_;               // By node.
  Row categories_{};
  Random random_;

 private:
  int num_tips_, root_;
  std::vector<uint32_t> root_table_, category_table_;
};

}  // namespace coppice

#endif  // CORE_SIMULATE_SITE_SOURCE_H_
