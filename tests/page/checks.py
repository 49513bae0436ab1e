"""Drives the pages that page_app.sh has made: in Chromium with a mouse and as a phone, and in Firefox."""
import json
import pathlib
import re
import unittest

from browser import Chromium, Firefox

PAGES = sorted(path.stem for path in pathlib.Path().glob("*.html"))
LOOKS = pathlib.Path(__file__).with_name("looks.js").read_text()
CHART, DETAILS = "#timeline .chart", "#timeline .details"


class Checks:
    @classmethod
    def tearDownClass(cls):
        cls.browser.close()

    def tearDown(self):
        self.assertEqual(self.browser.errors(), [])

    def open(self, name):
        self.browser.open(f"{name}.html")
        return self.browser, json.loads(pathlib.Path(f"{name}.json").read_text())

    def shows(self, selector, pattern):
        self.assertRegex(self.browser.text(selector), pattern)

    def test_every_page_can_be_read(self):
        for name in PAGES:
            page, _ = self.open(name)
            for scheme in self.schemes:
                if scheme:
                    page.use_scheme(scheme)
                self.assertEqual(page.run(LOOKS), [], f"{name}, {scheme}")

    def test_the_first_screen_leads_with_the_failure(self):
        page, data = self.open("burst")
        self.shows(".tiles a:first-child", r"Promotion failed in \d+ collection")
        self.assertEqual(page.texts(".tiles .good"), [])
        self.shows("section:first-of-type", data["promotion_failures"]["advice"][0]["options"] + ".*Burst.java:14")
        page.click("#copy-failures h3 button")
        self.shows(DETAILS, "Promotion failure.*old generation full")

    def test_what_is_not_recorded_is_not_shown_as_none(self):
        self.open("off")
        self.shows("main > p", "on OpenJDK")
        self.shows(".tiles", "Collections not recorded")
        self.shows("#timeline", r"Collections: not recorded \(record with gc=normal\)")
        self.shows("#classes", "Loaders unloaded not recorded")
        self.open("hello")
        self.shows("#timeline", "Collections: none")

    def test_the_longest_pause_is_one_click_from_its_tile(self):
        page, data = self.open("z")
        longest = max(data["collections"], key=lambda row: row["longest_pause_nanos"])
        page.type(CHART, "End", "Left")
        page.click(".tiles a", "Longest pause")
        self.shows(DETAILS, rf"GC\({longest['gc_id']}\): concurrent cycle.*Cause {re.escape(longest['cause'])} "
                   + page.text(".tiles a:last-child"))
        self.assertEqual(page.texts(".legend"), ["concurrent cycle"])
        self.assertLess(abs(page.run("return one('#timeline').getBoundingClientRect().top")), 50)

    def test_a_collection_is_chosen_by_pointer_and_by_keys(self):
        page, data = self.open("churn")
        rows = data["collections"]
        both = next(i for i, row in enumerate(rows) if row["promotion_failed"] and row["evacuation_failed"])
        page.type(CHART, "Home", *["Right"] * both)
        self.shows(DETAILS, rf"GC\({both}\).*Promotion failure.*injected.*Evacuation failure.*injected")
        page.click(".lane.good", across=1)
        last = [row for row in rows if row.get("unloading", {}).get("classes")][-1]
        self.shows(DETAILS, rf"GC\({last['gc_id']}\): full.*Loaders {last['unloading']['loaders']} of .*Setup .*Scan .*Post ")
        page.click("#timeline button", "Previous")
        self.shows(DETAILS, rf"GC\({last['gc_id'] - 1}\)")

    def test_the_timeline_zooms(self):
        page, _ = self.open("churn")
        span = lambda: page.run("return one('#timeline .marks.young').getAttribute('d').split('M').length")
        whole = span()
        rest = {"type": "pause", "duration": 200}  # Or a finger would fling, and the next tap would only stop that.
        page.press(*(page.point(CHART, across=x, down=0.2) for x in (0.6, 0.7, 0.8)), rest)
        self.assertLess(span(), whole)
        page.click("#timeline button", "Whole run")
        self.assertEqual(span(), whole)
        page.type(CHART, "++++++")
        self.assertLess(span(), whole)
        self.assertEqual(page.run(LOOKS), [])

    def test_the_list_of_collections_sorts_and_has_them_all(self):
        page, data = self.open("churn")
        self.shows("#timeline .cut", f"Showing 10 of {len(data['collections'])}")
        page.click("#timeline th button", "Longest pause")
        longest = max(data["collections"], key=lambda row: row["longest_pause_nanos"])
        self.shows("#timeline tbody tr:first-child", rf"^GC\({longest['gc_id']}\)")
        while page.texts("#timeline .cut button"):
            page.click("#timeline .cut button")
        self.assertEqual(len(page.texts("#timeline tbody tr")), len(data["collections"]))

    def test_flame_graphs_show_callers(self):
        page, _ = self.open("churn")
        page.click("#allocation td button", "Churn.litter")
        self.shows("#allocation .found", r"Found in .* MB.*Called from.*Churn.main")
        page.click("#allocation .frame.match", "Churn.litter")
        self.shows("#allocation .trail", "^all › Churn.main › Churn.litter ")
        page.type("#hot-methods .icicle", "Down")
        self.shows("#hot-methods .trail", r"^all › Churn.main \d+ samples")
        page.type("#hot-methods input[aria-label^=Search]", "LING churn")
        self.shows("#hot-methods .found", r"Found in \d+ sample.*Churn.main")

    def test_the_heap_opens_down_to_the_classes_of_a_pile(self):
        for name, marks in ("shop", 1), ("dump", 0):
            page, _ = self.open(name)
            self.assertEqual(len(page.texts("#who-retains-what .tag")), marks)
            page.click("#who-retains-what .frame", "listeners")
            self.shows("#who-retains-what .details", r"It holds.*each element → Shop\$Session.*Classes in it.*byte\[\]")
            page.type("#who-retains-what .icicle", "Down", "Down")
            self.shows("#who-retains-what .trail [role=status]", r"Shop\$Session.page → byte\[\]")

    def test_only_the_leak_has_suspects_and_its_growth_can_be_read(self):
        page, _ = self.open("shop")
        self.shows(".edge-bad .suspect", "listeners")
        self.assertEqual(page.run("return [all('details .chain').length > 0, all('details .suspect').length]"), [True, 0])
        readout = "#leaks .edge-bad .chart + p"
        last = page.text(readout)
        page.click("#leaks .chart")
        self.assertNotEqual(page.text(readout), last)
        page.type("#leaks .chart", "End")
        self.assertEqual(page.text(readout), last)

    def test_the_filter_matches_words_against_the_whole_row(self):
        page, _ = self.open("twins")
        self.shows("#type-profiles", r"Twins.isSet\(String\)")
        page.type("#type-profiles input", "Twins.java:4 checkcast")
        self.shows("#type-profiles tbody", r"^Twins.isSet\(Object\) .*bimorphic 25.0% java.sql.Date 250 25.0% java.util.Date 250 50.0% null 500$")
        page.type("#type-profiles input", "checkcast absent")
        self.shows("#type-profiles .cut", "Nothing matches")

    def test_markup_in_a_name_stays_text(self):
        page, _ = self.open("pins")
        self.shows(".tiles a:first-child", "Pins unbalanced")
        self.shows("#pins", "never released.*</script><img src=x>")
        self.shows(CHART, "Unbalanced pins")
        self.assertEqual(page.texts("img"), [])


class OnDesktop(Checks, unittest.TestCase):
    schemes, width = ("light", "dark"), 1280

    @classmethod
    def setUpClass(cls):
        cls.browser = Chromium()
        cls.browser.resize(cls.width)


class OnPhone(OnDesktop):
    width = 390


class InFirefox(Checks, unittest.TestCase):
    schemes = (None,)

    @classmethod
    def setUpClass(cls):
        cls.browser = Firefox()


unittest.main()
