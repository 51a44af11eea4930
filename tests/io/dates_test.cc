#include "core/io/dates.h"

#include "tests/io/expect.h"

namespace coppice {
namespace {

using Dates = std::vector<DateRange>;
const std::vector<std::string> kTaxa = {"Lima 7", "Oslo"};

DateRange Point(double value) { return {value, value}; }
// 9 March is day 68 of 2014.
const DateRange kMarch9 = Point(2014 + 67.5 / 365);

absl::StatusOr<Dates> Table(const std::string& text, bool ages = false) {
  const absl::StatusOr<DateTable> table = ParseDateTable(text, "f", ages);
  return table.ok() ? ResolveDates(*table, kTaxa) : table.status();
}

absl::StatusOr<Dates> Named(const std::vector<std::string>& taxa, std::string_view regex = {},
                            std::optional<double> offset = {}) {
  const absl::StatusOr<DateTable> table = DatesFromNames(taxa, regex);
  return table.ok() ? ResolveDates(*table, taxa, {.offset = offset}) : table.status();
}

TEST(Date, DaysArePoints) {
  for (const char* text :
       {"2014-03-09", "2014/3/9", "2014.03.09", "2014-03-09 00:00:00", "2014-03-09T12:30:00Z",
        "9 Mar 2014", "09-MAR-2014", "March 9th, 2014"}) {
    EXPECT_EQ(Must(ParseDate(text)), kMarch9) << text;
  }
  EXPECT_EQ(Must(ParseDate("2016-12-31")), Point(2016 + 365.5 / 366));
  EXPECT_EQ(Must(ParseDate("2014")), Point(2014));
  EXPECT_EQ(Must(ParseDate("-350.5")), Point(-350.5));
  EXPECT_EQ(IsoDate(kMarch9.low), "2014-03-09");
  EXPECT_EQ(IsoDate(2014 + 59.0 / 365), "2014-03-01");
}

TEST(Date, IncompleteOnesAreRanges) {
  for (const char* text : {"2014-03", "2014-03-XX", "Mar-2014", "03/2014"}) {
    EXPECT_EQ(Must(ParseDate(text)), (DateRange{2014 + 59.0 / 365, 2014 + 90.0 / 365})) << text;
  }
  for (const char* text :
       {"2014-XX-XX", "2014:2015", "[2014, 2015]", "b(2014,2015)", "2014-01:2014-12"}) {
    EXPECT_EQ(Must(ParseDate(text)), (DateRange{2014, 2015})) << text;
  }
}

TEST(Date, NothingIsGuessed) {
  EXPECT_TRUE(Refused(ParseDate("01/02/2014"), "ambiguous"));
  EXPECT_TRUE(Refused(ParseDate("1,234"), "ambiguous"));
  EXPECT_TRUE(Refused(ParseDate("2,014.5"), "thousands"));
  EXPECT_TRUE(Refused(ParseDate("2.014,5"), "thousands"));
  EXPECT_TRUE(Refused(ParseDate("9-Mar-14"), "two-digit"));
  EXPECT_TRUE(Refused(ParseDate("2014-02-29"), "calendar"));
  EXPECT_TRUE(Refused(ParseDate("2001-2003"), "2001:2003"));
  EXPECT_TRUE(Refused(ParseDate("2003:2001"), "backwards"));
  EXPECT_TRUE(Refused(ParseDate("spring"), "not a date"));
}

TEST(Table, ReadsWhatSpreadsheetsSave) {
  for (const char* text : {
           "Lima 7\t2014-03-09\nOslo\t2001.5\n",
           "2\nLima_7   2014-03-09\nOslo 2001.5",
           "sep=;\nName;Datum\nOslo;2001,5\nLima 7;2014-03-09\n",
           "Samples of 2015,,\n,,\n,name,date\n,\"Lima 7\", 2014-03-09 \n,,\n,Oslo,\"2001,5\"\n,A "
           "note,\n",
           "# by hand\nno,strain,length,Collection_Date\n1,Lima "
           "7,900,2014-03-09\n2,Oslo,901,2001.5\n",
           "2014-03-09,Lima 7\n2001.5,Oslo\n2001.5,Oslo\n",
       }) {
    EXPECT_EQ(Must(Table(text)), (Dates{kMarch9, Point(2001.5)})) << text;
  }
  EXPECT_EQ(Must(Table("Lima 7,09/03/2014\nOslo,25/03/2014"))[0], kMarch9);
  EXPECT_EQ(Must(Table("Lima 7,03/09/2014\nOslo,03/25/2014"))[0], kMarch9);
  EXPECT_EQ(Must(Table("taxon,age\nLima 7,0\nOslo,5:8", true)), (Dates{Point(0), {5, 8}}));
}

TEST(Table, ATaxonIsNotATitleOrAComment) {
  EXPECT_TRUE(Refused(Table("name,date\nOslo,2001?\nLima 7,2002"), "line 2: the date of \"Oslo\""));
  EXPECT_TRUE(Refused(Table("Oslo,spring\nLima 7,2002"), "\"spring\" is not a date"));
  EXPECT_TRUE(Refused(Table("Lima 7,2002\n#Oslo,2001"), "no date for \"Oslo\""));
  EXPECT_EQ(Must(Table("Oslo,survey\nLima 7,2002\nOslo,2001")), (Dates{Point(2002), Point(2001)}));
  const std::vector<std::string> taxa = {"#1", "b", "#3"};
  const DateTable table = Must(ParseDateTable("#1,2001\nb,2002\n#b,1999\n#3,2003\n", "f"));
  EXPECT_EQ(Must(ResolveDates(table, taxa)), (Dates{Point(2001), Point(2002), Point(2003)}));
}

TEST(Table, NamesWhatIsWrong) {
  EXPECT_TRUE(Refused(Table("Lima 7,2001\nOslo,NA"), "no date for \"Oslo\""));
  EXPECT_TRUE(Refused(Table("Lima 7,2001\nOsla,2002"), "line 2: \"Osla\" matches no taxon"));
  EXPECT_TRUE(Refused(Table("Oslo,2001\nOslo,2002"), "twice"));
  EXPECT_TRUE(Refused(Table("Lima 7,13/01/2014\nOslo,01/13/2014"), "different orders"));
  EXPECT_TRUE(Refused(Table("Lima 7,2014-03-09\nOslo,41707"), "spreadsheet"));
  EXPECT_TRUE(Refused(Table("Lima 7,98\nOslo,02"), "two digits"));
  EXPECT_TRUE(Refused(Table("Lima 7,20140309\nOslo,20010101"), "days or numbers"));
  EXPECT_TRUE(Refused(Table("name,age\nLima 7,1\nOslo,2"), "--ages"));
  EXPECT_TRUE(Refused(Table("name,date\nLima 7,2001,5\nOslo,2002,5"), "decimal commas"));
  EXPECT_TRUE(Refused(Table("name,year,month\nLima 7,2001,5\nOslo,2002,5"), "separate columns"));
  EXPECT_TRUE(Refused(Table("Lima 7,2014-03-09\nOslo,1", true), "--dates"));
  EXPECT_TRUE(Refused(Table("name,date\nLima 7,2001\nOslo,2002", true), "seems to hold dates"));
}

TEST(Names, EndInADateOrMatchAPattern) {
  EXPECT_EQ(Must(Named({"x|2014-03-09", "A/Lima/7/2014/03/09", "A/Oslo/12/2001", "y_3_2001.5",
                        "z-2014-03-09"})),
            (Dates{kMarch9, kMarch9, Point(2001), Point(2001.5), kMarch9}));
  EXPECT_EQ(Must(Named({"s15_2014_03_09", "s_1234_56_2001"})), (Dates{kMarch9, Point(2001)}));
  EXPECT_EQ(Must(Named({"B1s56", "B2s102"}, R"(s(\d+)$)", 1900)),
            (Dates{Point(1956), Point(2002)}));
  EXPECT_TRUE(Refused(Named({"a_94", "b_86"}), "--date-offset"));
  EXPECT_TRUE(Refused(Named({"a_1994", "b"}), "\"b\""));
  EXPECT_TRUE(Refused(Named({"a"}, "(x"), "not a regular expression"));
}

}  // namespace
}  // namespace coppice
