counts_of_ape <- function(trees, rooted) {
  parts <- ape::prop.part(trees)
  taxa <- attr(parts, "labels")
  size <- lengths(parts)
  kept <- size > 1 & size < length(taxa) - !rooted
  names <- vapply(parts[kept], function(tips) set_name(taxa[tips], if (!rooted) sort(taxa)), "")
  c(tapply(attr(parts, "number")[kept], names, sum))
}

counts_of_ours <- function(x, taxa = NULL) {
  splits <- split_probs(x)
  c(tapply(splits$count, vapply(splits$taxa, set_name, "", sort(taxa)), sum))
}

test_that("split counts equal ape::prop.part, on draws and on random trees", {
  expect_equal(counts_of_ours(mice_fit, mice_fit$taxa), counts_of_ape(tree_draws(mice_fit), FALSE))
  expect_equal(counts_of_ours(dated_fit), counts_of_ape(tree_draws(dated_fit), TRUE))
  withr::local_seed(1)
  for (tips in c(5, 9, 70)) {
    trees <- ape::rmtree(40, tips)
    expect_equal(counts_of_ours(trees), counts_of_ape(trees, TRUE))
    trees <- ape::rmtree(40, tips, rooted = FALSE)
    expect_equal(counts_of_ours(trees, trees[[1]]$tip.label), counts_of_ape(trees, FALSE))
  }
})

test_that("trees are valid for ape", {
  for (fit in list(mice_fit, dated_fit)) {
    trees <- list(consensus_tree(fit), mcc_tree(fit), map_tree(fit), tree_draws(fit)[[7]])
    for (tree in c(trees, list(credible_set(fit)[[1]]))) {
      expect_valid_phylo(tree)
      expect_equal(ape::is.rooted(tree), fit$rooted)
    }
  }
})

test_that("draws of trees and of parameters are in step", {
  lengths <- vapply(unclass(tree_draws(mice_fit)), function(tree) sum(tree$edge.length), 0)
  draws <- parameter_draws(mice_fit)
  expect_equal(lengths, draws$tree_length)
  last <- tree_draws(mice_fit, n = 10, run = 2)
  expect_length(last, 10)
  expect_equal(sum(last[[10]]$edge.length), lengths[length(lengths)])
  table <- parameter_table(mice_fit)
  expect_equal(table$mean[table$parameter == "kappa"], mean(draws$kappa))
})

test_that("the consensus is ape's, and support stays with its split under any root", {
  expected <- ape::consensus(tree_draws(mice_fit), p = 0.5, rooted = FALSE)
  expect_equal(c(ape::dist.topo(ape::unroot(expected), consensus_tree(mice_fit))), 0)
  for (outgroup in mice_fit$taxa) {
    tree <- consensus_tree(mice_fit, outgroup = outgroup)
    expect_true(match(outgroup, tree$tip.label) %in% tree$edge[tree$edge[, 1] == 9, 2])
    clades <- lapply(ape::prop.part(tree), function(tips) tree$tip.label[tips])
    expect_equal(tree$node.label[-1], c(clade_prob(mice_fit, clades[-1])))
  }
})

test_that("the node table follows the numbering of the user's tree", {
  tree <- mcc_tree(mice_fit)
  shuffled <- ape::read.tree(text = ape::write.tree(ape::ladderize(tree), digits = 15))
  table <- node_table(mice_fit, shuffled)
  expect_equal(table$label[1:8], shuffled$tip.label)
  expect_equal(table$length[shuffled$edge[, 2]], shuffled$edge.length)
  expect_equal(table$support[-(1:8)], as.numeric(shuffled$node.label))
})

test_that("topologies are counted as ape compares them", {
  best <- map_tree(mice_fit)
  share <- mean(vapply(tree_draws(mice_fit), all.equal, NA, best, use.edge.length = FALSE))
  table <- topology_probs(mice_fit)
  expect_equal(table$probability[1], share)
  expect_equal(sum(table$probability), 1)
  expect_equal(c(tree_support(mice_fit, ape::root(best, 3, resolve.root = TRUE))), share)
  expect_gt(attr(tree_support(mice_fit, best), "mcse"), 0)
  set <- credible_set(mice_fit, 0.9)
  expect_length(set, match(TRUE, table$cumulative >= 0.9))
  expect_equal(c(tree_support(mice_fit, set)), attr(set, "probability"))
})

test_that("coda and posterior get every draw of every run", {
  skip_if_not_installed("coda")
  skip_if_not_installed("posterior")
  draws <- parameter_draws(mice_fit)
  expect_equal(c(coda::as.mcmc.list(mice_fit)[[2]][, "kappa"]), draws$kappa[draws$run == 2])
  converted <- posterior::as_draws_df(mice_fit)
  expect_equal(posterior::nchains(converted), mice_fit$runs)
  expect_equal(converted$kappa, draws$kappa)
})

test_that("the polytomy prior is shown beside its posterior", {
  fit <- quick_fit(mice[1:5, ], prior = "polytomy", prior_only = TRUE, ess = 2000)
  table <- resolution_probs(fit)
  expect_equal(table$prior, c(1, 10, 15) / 26)
  expect_lt(max(abs(table$posterior - table$prior)), 0.05)
})

test_that("trees may come in a plain list, with their tips in any order", {
  trees <- withr::with_seed(1, ape::rmtree(30, 6))
  expected <- split_probs(ape::.compressTipLabel(trees))
  expect_equal(split_probs(trees), expected)
  expect_equal(split_probs(lapply(trees, identity)), expected)
  expect_refused(consensus_tree(trees, outgroup = "t1"), "unroot")
  trees[[30]] <- ape::unroot(trees[[30]])
  expect_equal(split_probs(trees)$count, split_probs(ape::unroot(trees))$count)
  trees[[30]]$tip.label[1] <- trees[[30]]$tip.label[2]
  expect_refused(split_probs(trees), "two tips")
})
