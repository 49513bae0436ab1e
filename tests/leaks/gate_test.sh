# The gate: its exit statuses, what the user leaves out, and what a report shows of the objects.
compile "$ROOT"/tests/leaks/{TwoLeaks,OutageRetries,PoolPerClient,MeterPerUrl,KeyNoEquals,FinalizerBacklog}.java
gate() { expect_status "$1" "$TENURE" leaks --fail-on-leak "${@:2}"; }

gate 2 OutageRetries
expect_match out '^Tenure cannot tell whether there is a leak'
expect_match out '^Undecided 1: '
expect_match out "add --ignore 'OutageRetries.PENDING'"
expect_status 0 "$TENURE" leaks OutageRetries
gate 0 --ignore OutageRetries.PENDING OutageRetries

gate 1 --recording two.jfr TwoLeaks
gate 1 --ignore '*.THUMBNAILS' two.jfr
expect_match out '^1 leak in'
expect_match out '^Ignored: static TwoLeaks.THUMBNAILS \(17.6 MB, by \*.THUMBNAILS\)'
gate 0 --ignore '*.THUMBNAILS' --ignore=TwoLeaks.AUDIT --ignore Leaks.AUDIT two.jfr
expect_match out "^Patterns that matched nothing: 'Leaks.AUDIT'"
gate 1 --min-size 10m two.jfr
expect_match out '^Ignored: static TwoLeaks.AUDIT .*by --min-size'
gate 0 --min-size '0.5 GB' two.jfr
gate 2 --min-size big two.jfr
expect_match err 'needs a size'
gate 1 --min-size 1g PoolPerClient # Threads are not too small.
gate 0 --ignore 'Client.ping' PoolPerClient

printf '\xef\xbb\xbfTwoLeaks.THUMBNAILS  # By design.\r\n\r\n# Reviewed\r\n\tstatic TwoLeaks.AUDIT\xc2\xa0' > saved.txt
printf 'TwoLeaks.THUMBNAILS\r\nTwoLeaks.AUDIT\r\n' | iconv -t UTF-16 > unicode.txt
for file in saved.txt unicode.txt; do
  gate 0 --ignore-file "$file" two.jfr
  expect_no_match out 'matched nothing'
done
gate 2 --ignore-file missing.txt two.jfr
expect_match err 'cannot read missing.txt: No such file'
gate 2 --ignore-file TwoLeaks.class two.jfr
expect_match err 'not a text file'

# The contents of objects are shown only when asked for, and only then recorded.
gate 1 --json plain.json --html plain.html --recording plain.jfr MeterPerUrl
for file in out plain.json plain.html plain.jfr; do expect_no_match "$file" /orders/; done
gate 1 --show-keys --recording keys.jfr MeterPerUrl
expect_match out 'such as MeterPerUrl\$Id\("http.requests", "uri", "/orders/[0-9]+"\)'
gate 1 keys.jfr
expect_no_match out /orders/
gate 1 --show-keys KeyNoEquals
expect_match out 'such as KeyNoEquals\$PageKey\(page=[0-9]+\)'

gate 1 --why MeterPerUrl.Tag --json why.json MeterPerUrl
expect_match out '^10,000 instances of MeterPerUrl.Tag'
jq -e '.why.chains[0] | .samples == 10000 and (.chain | index("MeterPerUrl$Id.tags"))' why.json
gate 1 --why Tag plain.jfr
expect_match out 'not made with this --why'

gate 1 FinalizerBacklog
expect_match out '2(8,9[0-9]{2}|9,000) times over'
