good_tree <- ape::read.tree(text = "((a:1,b:1):1,(c:1,d:1):1,e:1);")
good_data <- matrix(c("a", "c", "g", "t", "a"), 5, 4, dimnames = list(letters[1:5], NULL))
junk <- list(
  NULL, NA, NA_character_, NaN, -1, 0, 0.5, 1e300, Inf, "", "x", character(), list(), list(1, "a"),
  raw(3), sum, matrix(0, 0, 2), matrix("a", 2, 2), factor("a"), 1i, globalenv(), 1:1000
)

# The call gives a result or one of our conditions, and no other error.
expect_handled <- function(call, info) {
  outcome <- tryCatch(
    suppressMessages(call),
    coppice_error = function(error) NULL, error = identity
  )
  testthat::expect_false(inherits(outcome, "error"), info = paste(info, toString(outcome)))
}

test_that("a malformed phylo is named, with its fault", {
  broken <- function(...) utils::modifyList(good_tree, list(...))
  with_edge <- function(row, ends) broken(edge = `[<-`(good_tree$edge, row, , ends))
  faults <- list(
    "two columns" = broken(edge = 1:14), "Nnode" = broken(Nnode = 7),
    "nodes are 1 to 8" = with_edge(2, c(7, 99)), "nodes are 1 to 8" = with_edge(2, c(7, NA)),
    "two parents" = with_edge(2, c(7, 2)), "has a child" = with_edge(2, c(2, 1)),
    "cycle" = with_edge(1, c(7, 7)), "two tips" = broken(tip.label = c("a", "a", "c", "d", "e")),
    "3 lengths" = broken(edge.length = 1:3), "class phylo" = 3
  )
  for (i in seq_along(faults)) {
    expect_refused(tree_loglik(faults[[i]], good_data, "JC"), paste0("`tree`.*", names(faults)[i]))
  }
  expect_refused(sample_trees(good_data, start_tree = faults$cycle), "`start_tree`")
  expect_refused(tree_loglik(broken(edge.length = NULL), good_data, "JC"), "length")
})

test_that("no damage to a phylo gets past its check", {
  withr::local_seed(1)
  uses <- function(tree, info) {
    expect_handled(tree_loglik(tree, good_data, "JC"), info)
    expect_handled(simulate_sites(tree, 5, "JC", seed = 1), info)
    trees <- structure(list(good_tree, tree), class = "multiPhylo")
    expect_handled(mcc_tree(trees, outgroup = "a"), info)
    expect_handled(node_table(c(good_tree, good_tree), tree), info)
  }
  for (field in c("edge", "Nnode", "tip.label", "edge.length", "root.edge")) {
    for (value in junk) uses(`[[<-`(good_tree, field, value), field)
  }
  for (case in 1:200) {
    tree <- good_tree
    tree$edge[sample(14, 2)] <- sample(0:9, 2)
    uses(tree, toString(tree$edge))
  }
})

test_that("no damage to sequences gets past their check", {
  skip_if_not_installed("phangorn")
  data <- phangorn::phyDat(good_data)
  for (value in junk) {
    for (name in c("weight", "index", "contrast", "levels", "nr", "type")) {
      expect_handled(tree_loglik(good_tree, `attr<-`(data, name, value), "JC"), name)
    }
    for (class in c("DNAbin", "AAbin", "phyDat")) {
      rows <- `[[<-`(unclass(data), 2, value)
      expect_handled(tree_loglik(good_tree, structure(rows, class = class), "JC"), class)
    }
  }
  data[[1]][1] <- 99L
  expect_refused(tree_loglik(good_tree, data, "JC"), "`data`.*\"a\" has a code")
  expect_refused(sample_trees(ape::as.DNAbin(list(a = c("a", "c"), b = "a"))), "aligned")
  expect_refused(
    sample_trees(structure(matrix(raw(4), 2, dimnames = list(1:2, NULL)), class = "DNAbin")),
    "no base"
  )
  expect_refused(sample_trees(unname(good_data)), "name")
})

test_that("any value of any argument is taken or refused", {
  withr::local_dir(withr::local_tempdir())
  for (name in setdiff(names(formals(sample_trees)), "dry_run")) {
    for (value in junk) {
      arguments <- list(data = good_data, dry_run = TRUE)
      arguments[name] <- list(value)
      expect_handled(do.call(sample_trees, arguments), name)
    }
  }
  for (value in junk) {
    for (use in list(consensus_tree, tree_draws, split_probs, extend_run, read_trees, read_run)) {
      expect_refused(use(value))
    }
    expect_handled(clade_prob(mice_fit, value), "taxa")
    expect_handled(consensus_tree(mice_fit, outgroup = value), "outgroup")
    expect_handled(tree_draws(mice_fit, n = value), "n")
    expect_handled(tree_draws(mice_fit, run = value), "run")
    expect_refused(hellinger(value, good_tree))
    expect_refused(hellinger(good_tree, value))
  }
})

test_that("messages name R's arguments", {
  expect_refused(sample_trees(mice, max_seconds = -1), "`max_seconds`")
  expect_refused(sample_trees(mice, ess = c(1, 2)), "`ess` takes only one")
  expect_refused(sample_trees(mice, params = list(2)), "`params`")
  expect_refused(sample_trees(mice, prior = "flat"), "`prior`.*kingman")
  expect_refused(log_evidence(mice, colour = "red"), "no argument `colour`")
  expect_refused(hellinger(3, good_tree), "`tree1`")
  expect_refused(kl_bound(good_tree, list(good_tree, 3)), "`tree2`")
  study <- data.frame(prior = "uniform", n = 4, mu = 1, k = 1, support = "high")
  expect_refused(mean_support(study), "`study.support`")
  expect_refused(clade_prob(mice_fit, "No3055"), "`taxa`.*No3055")
  expect_refused(tree_support(dated_fit, ape::unroot(dated_tree)), "`tree` must be rooted")
})

test_that("a damaged fit is refused", {
  fit <- mice_fit
  fit$state[500] <- !fit$state[500]
  expect_refused(tree_draws(fit), "`fit`")
  fit$state <- fit$state[1:20]
  expect_refused(extend_run(fit), "`fit`")
})
