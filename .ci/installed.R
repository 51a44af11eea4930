# An installed package can run an analysis and draw a small Figure 2.
library(coppice)
data(woodmouse, package = "ape")
fit <- sample_trees(woodmouse, model = "HKY", seed = 1)
print(fit)
stopifnot(check_convergence(fit)$converged, ape::Ntip(consensus_tree(fit)) == 15)

study <- support_study(
  prior = "kingman", taxa = c(4, 7), sites = 10^(0:4), rates = 0.1, replicates = 5, seed = 1
)
stopifnot(mean(study$support[study$k == 1e4]) > mean(study$support[study$k == 1]))
grDevices::pdf(NULL)
print(ggplot2::autoplot(study))
for (type in c("trace", "splits", "tree", "treespace")) print(ggplot2::autoplot(fit, type))
