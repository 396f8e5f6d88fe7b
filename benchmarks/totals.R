# A study of two totals at several sites, as it is usually scripted. Usage: Rscript totals.R FILE
suppressMessages({library(pROC); library(metafor)})
people <- read.csv(commandArgs(TRUE)[1])
curve_of <- function(rows, total) roc(rows$outcome, rows[[total]], direction = "<", quiet = TRUE)

curves <- lapply(c("srs_total", "scq_total"), curve_of, rows = people)
for (curve in curves) {
  print(ci.auc(curve))
  print(coords(curve, "all", ret = c("threshold", "sensitivity", "specificity", "ppv", "npv")))
}
print(ci.thresholds(curves[[1]], thresholds = "best", boot.n = 2000))
print(roc.test(curves[[1]], curves[[2]]))

sites <- lapply(split(people, people$site), curve_of, total = "srs_total")
areas <- sapply(sites, auc)
variances <- sapply(sites, var) / (areas * (1 - areas))^2
pool <- rma(qlogis(areas), variances, test = "knha")
print(predict(pool, transf = plogis))
svg(tempfile())
forest(pool, transf = plogis)
