newick <- function(text) ape::read.tree(text = text)
tree1 <- newick("((a:0.1,b:0.2):0.05,c:0.1,d:0.3);")
tree2 <- newick("((d:0.1,b:0.1):0.15,a:0.1,c:0.2);")

# Pattern probabilities from phangorn, with the last of a, b, c and d varying fastest.
peer_probs <- function(tree) {
  sites <- t(rev(expand.grid(rep(list(c("a", "c", "g", "t")), 4), stringsAsFactors = FALSE)))
  rownames(sites) <- letters[1:4]
  data <- phangorn::phyDat(sites)
  exp(phangorn::pml(tree, data, Q = c(1, 3, 1, 1, 3, 1))$siteLik[attr(data, "index")])
}

test_that("probabilities and distances equal sums over phangorn's likelihoods", {
  skip_if_not_installed("phangorn")
  p <- peer_probs(tree1)
  q <- peer_probs(tree2)
  expect_equal(unname(pattern_probs(tree1, "K80{3}")), p, tolerance = 1e-9)
  expect_equal(names(pattern_probs(tree1, "K80{3}"))[1:2], c("AAAA", "AAAC"))
  expect_equal(hellinger(tree1, tree2, "K80{3}"), sqrt(1 - sum(sqrt(p * q))), tolerance = 1e-9)
  kl <- sum(p * log(p / q))
  expect_equal(kl_divergence(tree1, c(tree2, tree1), "K80{3}"), c(kl, 0), tolerance = 1e-9)
  expect_equal(kl_variation(tree1, tree2, "K80{3}"), sum(p * log(p / q)^2) - kl^2, tolerance = 1e-9)
})

test_that("large trees are simulated, with a standard error", {
  big <- simulate_tree(30, prior = "kingman", seed = 1)
  longer <- big
  longer$edge.length <- 1.2 * big$edge.length
  distance <- hellinger(big, longer, "JC", sites = 2000, seed = 1)
  expect_gt(attr(distance, "se"), 0)
  expect_identical(hellinger(big, longer, "JC", sites = 2000, seed = 1), distance)
  expect_equal(sum(pattern_probs(big, "JC", sites = 500, seed = 1)), 1)
  expect_error(hellinger(big, longer, "JC", method = "exact"), "limit")
})

test_that("the bounds have the paper's constants, and hold from the log k that they give", {
  bounds <- contraction_bounds(tree1, "JC2", "uniform", params = list(rate = 0.1))
  expect_equal(exp(bounds$log_B), 4 * 0.1 / 0.5 * 3 * 2^3 / (0.5^2 * 0.1^4))
  around <- contraction_bounds(
    tree1, "JC2", "uniform", bounds$log_sites_needed * c(0.999, 1.001), 1, 2, 1, list(rate = 0.1)
  )
  expect_equal(around$holds, c(FALSE, TRUE))
  longer <- tree1
  longer$edge.length[1] <- 0.35
  expect_equal(kl_bound(tree1, longer, "JC2")$distance, 0.3)
})

test_that("what the theory does not cover is refused", {
  refused <- function(call, words) expect_error(call, words, class = "coppice_input_error")
  refused(hellinger(tree1, newick("((a:1,b:1):1,c:1,x:1);")), "\"x\"")
  refused(hellinger(tree1, newick("((a,b),c,d);")), "length")
  refused(hellinger(tree1, tree2, "Q{-1,1,0;0,-1,1;1,0,-1}"), "rooted")
  refused(hellinger(tree1, tree2, "HKY"), "kappa")
  refused(kl_bound(tree1, tree2), "same topology")
  refused(contraction_bounds(tree1, "JC+G4{1}"), "\\+G")
  refused(contraction_bounds(newick("((a:1,b:2):1,c:1);"), prior = "kingman"), "ultrametric")
  refused(contraction_bounds(tree1, beta = 1), "above 1")
  refused(contraction_bounds(tree1, log_sites = NA_real_), "log_sites")
})
