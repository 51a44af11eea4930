expect_draws <- function(plot) {
  withr::local_pdf(NULL)
  testthat::expect_silent(print(plot + ggplot2::ggtitle("Extended")))
}

test_that("every plot draws, also of a posterior with one topology", {
  certain <- quick_fit(mice[1:3, ])
  for (type in c("trace", "splits", "tree", "treespace")) {
    for (fit in list(mice_fit, dated_fit, certain)) expect_draws(ggplot2::autoplot(fit, type))
  }
  for (type in c("skyline", "root_to_tip")) {
    expect_draws(ggplot2::autoplot(dated_fit, type))
    expect_refused(ggplot2::autoplot(mice_fit, type), "`fit`")
  }
  study <- small_study(prior = c("kingman", "uniform"), sites = c(1, 100), threads = 2)
  for (type in c("curves", "threshold", "replicates")) expect_draws(ggplot2::autoplot(study, type))
  expect_refused(ggplot2::autoplot(mice_fit, "pie"), "`type`")
})

test_that("a time tree has its tips at their dates, and its nodes within their bars", {
  nodes <- ggplot2::autoplot(dated_fit, "tree")$data
  expect_equal(nodes$x[1:10], unname(tip_dates))
  expect_true(all(nodes$from <= nodes$x + 1e-9 & nodes$x <= nodes$to + 1e-9))
})

test_that("root-to-tip distances recover the rate, but are not forced onto a line", {
  line <- stats::lm(distance ~ time, ggplot2::autoplot(dated_fit, "root_to_tip")$data)
  expect_equal(stats::coef(line)[[2]], 0.003, tolerance = 0.4)
  expect_lt(summary(line)$r.squared, 0.9999)
})

test_that("a tree marks each split's support once, and says what is not known", {
  marks <- function(plot) sum(vapply(plot$layers[3:4], function(layer) nrow(layer$data), 0))
  splits <- consensus_tree(mice_fit)$Nnode - 1
  unrooted <- ggplot2::autoplot(mice_fit, "tree")
  expect_equal(marks(unrooted), splits)
  expect_equal(marks(ggplot2::autoplot(mice_fit, "tree", outgroup = "No305")), splits)
  expect_match(unrooted$labels$caption, "unrooted")
  fit <- mice_fit
  fit$verdict$converged <- FALSE
  expect_match(ggplot2::autoplot(fit, "tree")$labels$title, "not converged")
})

test_that("a tree leaves room for its longest name", {
  withr::local_pdf(NULL)
  data <- mice[1:4, ]
  rownames(data)[2] <- strrep("W'(", 15)
  table <- ggplot2::ggplotGrob(ggplot2::autoplot(quick_fit(data), "tree"))
  inches <- function(width) grid::convertWidth(width, "in", TRUE)
  name <- grid::textGrob(rownames(data)[2], gp = grid::gpar(fontsize = 3.2 * ggplot2::.pt))
  room <- table$widths[table$layout$l[table$layout$name == "axis-r"]]
  expect_gte(inches(room), inches(grid::grobWidth(name)))
})

test_that("the sites needed are drawn, reached or not", {
  tree <- ape::read.tree(text = "((a:0.1,b:0.1):0.05,c:0.1,d:0.1);")
  needed <- function(...) sites_needed(tree, "JC", seed = 1, threads = 2, ...)
  expect_draws(ggplot2::autoplot(needed(replicates = 5)))
  expect_draws(ggplot2::autoplot(needed(replicates = 1)))
  plot <- ggplot2::autoplot(needed(replicates = 5, max_sites = 4))
  expect_draws(plot)
  expect_match(plot$labels$subtitle, "not reached with 4 sites")
})

test_that("a plot refuses an argument that it would ignore", {
  draw <- function(...) ggplot2::autoplot(mice_fit, ...)
  expect_refused(draw("tree", outgrop = "No305"), "`outgrop`")
  expect_refused(draw("tree", tree = map_tree(mice_fit), outgroup = "No305"), "`outgroup`")
  for (value in list(character(), sum, "x")) {
    expect_refused(draw("trace", parameters = value), "`parameters`")
  }
})
