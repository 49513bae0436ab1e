# Turns samples, VM|TABLE|ROW|VALUE with the first VM being Tenure, into tables of medians and ratios.

function median(key,    n, i, j, sorted) {
  n = count[key]
  for (i = 1; i <= n; i++) {
    for (j = i; j > 1 && sorted[j - 1] > sample[key, i]; j--)
      sorted[j] = sorted[j - 1]
    sorted[j] = sample[key, i]
  }
  return (sorted[int((n + 1) / 2)] + sorted[int(n / 2) + 1]) / 2
}

# The peer's figure, its ratio to Tenure's, and the lowest and highest ratio that any one round gave.
function comparison(peer, own,    i, ratio, low, high) {
  for (i = 1; i <= count[own]; i++) {
    ratio = sample[peer, i] / sample[own, i]
    if (i == 1 || ratio < low) low = ratio
    if (i == 1 || ratio > high) high = ratio
  }
  return sprintf("%11.1f %6.2f %-13s", median(peer), median(peer) / median(own), sprintf("(%.2f-%.2f)", low, high))
}

{
  if (!seen["vm", $1]++) vms[++vm_count] = $1
  if (!seen["table", $2]++) tables[++table_count] = $2
  if (!seen["row", $2, $3]++) rows[$2, ++row_count[$2]] = $3
  key = $1 SUBSEP $2 SUBSEP $3
  sample[key, ++count[key]] = $4 + 0
}

END {
  for (t = 1; t <= table_count; t++) {
    table = tables[t]
    printf "\n%s\n%-18s%10s", table, "", vms[1]
    for (v = 2; v <= vm_count; v++) {
      printf "%11s %6s %-13s", vms[v], "ratio", "(spread)"
      logs[v] = compared[v] = 0
    }
    for (r = 1; r <= row_count[table]; r++) {
      row = SUBSEP table SUBSEP rows[table, r]
      printf "\n%-18s%10.1f", rows[table, r], median(vms[1] row)
      for (v = 2; v <= vm_count; v++) {
        if (!count[vms[v] row]) {
          printf "%32s", ""
          continue
        }
        compared[v]++
        printf "%s", comparison(vms[v] row, vms[1] row)
        logs[v] += log(median(vms[v] row) / median(vms[1] row))
      }
    }
    if (vm_count > 1) printf "\n%-28s", "geometric mean"
    for (v = 2; v <= vm_count; v++)
      printf "%18.2f %-13s", exp(logs[v] / compared[v]), ""
    printf "\n"
  }
}
