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
