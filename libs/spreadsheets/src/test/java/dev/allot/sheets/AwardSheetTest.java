package dev.allot.sheets;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.assertj.core.api.Assertions.tuple;

import dev.allot.api.v1.Award;
import dev.allot.api.v1.ImportedAward;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.dhatim.fastexcel.Worksheet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AwardSheetTest {
  private static final String CLEAN =
      "account,start,end,core-years,project TB,PI\nrrg-a,2027-04-01,2028-03-31,1200,2.5,alice\n";

  private static List<Award> awards(String text) {
    return AwardSheet.read(text).awards().stream().map(ImportedAward::getAward).toList();
  }

  @Test
  void theExampleIsReadInFull() throws IOException {
    AwardSheet sheet =
        AwardSheet.read(
            Files.readString(Path.of(System.getProperty("allot.root"), "examples/awards.csv")));
    assertThat(sheet.warnings()).isEmpty();
    ImportedAward first = sheet.awards().getFirst();
    assertThat(first.getSource()).isEqualTo("line 2");
    assertThat(first.getParent()).isEqualTo("science");
    assertThat(first.getCoordinatorsList()).containsExactly("alice");
    assertThat(first.getMembersList()).containsExactly("bob", "carol");
    assertThat(first.getAward().getCoreYears()).isEqualTo(1200);
    assertThat(first.getAward().getStorageOrThrow("project").getBytes())
        .isEqualTo(250_000_000_000_000L);
    assertThat(sheet.awards().get(2).getAward().getGpuType()).isEqualTo("h100");
    assertThat(sheet.awards().getLast().getAward().getCloud().getMemoryMib()).isEqualTo(1 << 20);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "account,start,end,core-years,project storage,PI\n,,,-,(TB),\nrrg-a,2027-04-01,2028-03-31,1200,2.5,alice",
        "\uFEFFsep=;\r\nAwards, 2027\r\n;;\r\nACCOUNT;Start date;End date;Core Years;Project (TB);PI\r\nRRG-A;01.04.2027;31.03.2028;1.200;2,5;alice\r\n\r\nTotal;;;1.200;2,5;\r\n",
        "PI\tProject storage\tCPU-years\tEnd\tStart\tGroup\nalice\t2500 GB\t1\u00a0200\t3/31/2028\t4/1/2027\trrg-a",
        "account,start,end,core-years,project TB,PI\n\"rrg-a\", 1-Apr-27 ,\"March 31, 2028\",\"1,200\",2.5,alice",
        "account,start,end,core_years,projectTB,PI\nrrg-a,1er avril 2027,2028/03/31 00:00:00,1.2E+03,2.50,alice"
      })
  void aSheetAsSpreadsheetsSaveItGivesTheSameAwards(String text) {
    assertThat(awards(text)).isEqualTo(awards(CLEAN));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      a,2027-04-01,"1,200",|line 2, 'core-years': '1,200' could have a thousands separator
      a,04/01/2027,5,|could have the day or the month first
      a,2027-02-30,5,|is not a day
      a,46478,5,|is not a day
      a,2027-04-01,1,200,|more cells than the header
      a,2027-04-01,-5,|is not a number
      a,2027-04-01,#REF!,|is not a number
      a,,5,"bob|quote
      ,,5,|has no account
      a,2027-04-01,5,Ada Byron|does not look like a user name
      a,,5,~A,,6,|line 3: 'a' is already on line 2
      a,,5,"bob~b,,6,|quote
      """)
  void whatIsUnclearIsRefusedWithItsCause(String rows, String cause) {
    assertThatThrownBy(() -> awards("account,start,core-years,PI\n" + rows.replace('~', '\n')))
        .isInstanceOf(SheetException.class)
        .hasMessageContaining(cause);
  }

  @Test
  void everyFaultIsListedAndUnknownColumnsAreNamed() {
    assertThat(
            catchThrowableOfType(
                    SheetException.class, () -> awards("account,core-years\na,x\nb,1\nc,y"))
                .faults())
        .hasSize(2);
    assertThat(AwardSheet.read("account,core-years,Requested core-years\na,1,2").warnings())
        .containsExactly("the column 'Requested core-years' is not known and is left out");
  }

  @Test
  void theFirstNoteIsKeptInComposedForm() {
    assertThat(awards("account,core-years,note,remarks\na,1,cafe\u0301,late").getFirst().getNote())
        .isEqualTo("caf\u00e9");
    assertThatThrownBy(() -> awards("account,core-years\na.,1")).hasMessageContaining("not a name");
  }

  @Test
  void writtenTextIsNoFormulaAndReadsBack() {
    String text =
        SafeCsv.write(
            List.of(List.of("account", "core-years", "note"), List.of("a", 1.234, "=1+1,\"x\"")));
    assertThat(text).endsWith("a,1.2340,\"'=1+1,\"\"x\"\"\"\n");
    assertThat(awards(text).getFirst().getNote()).isEqualTo("=1+1,\"x\"");
    assertThat(SafeCsv.write(List.of(List.of(-2.5, " @x", "a;=1", "b\n=2"))))
        .isEqualTo("-2.5,' @x,a;'=1,b =2\n");
  }

  @Test
  void damagedSheetsAreReadOrRefusedAndNeverCrash() {
    Random random = new Random(1);
    int refused = 0;
    for (int round = 0; round < 2000; round++) {
      StringBuilder text = new StringBuilder(CLEAN);
      for (int edit = 0; edit < 3; edit++) {
        text.setCharAt(random.nextInt(text.length()), "\",;.\n09e- /".charAt(random.nextInt(11)));
      }
      try {
        assertThat(awards(text.toString())).isNotEmpty();
      } catch (SheetException e) {
        refused++;
      }
    }
    assertThat(refused).isBetween(1, 1999);
  }

  private static List<Award> awards(byte[] file, String sheet) {
    return AwardSheet.read(file, sheet).awards().stream().map(ImportedAward::getAward).toList();
  }

  private static byte[] workbook(Consumer<org.dhatim.fastexcel.Workbook> filler)
      throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (org.dhatim.fastexcel.Workbook book =
        new org.dhatim.fastexcel.Workbook(bytes, "test", "1.0")) {
      filler.accept(book);
    }
    return bytes.toByteArray();
  }

  private static Worksheet headed(Worksheet sheet) {
    sheet.value(0, 0, "Awards");
    List<String> headings = List.of("account", "start", "end", "core-years", "project TB", "PI");
    headings.forEach(heading -> sheet.value(2, 1 + headings.indexOf(heading), heading));
    sheet.value(4, 1, "rrg-a");
    return sheet;
  }

  @ParameterizedTest
  @CsvSource({"windows-1252, ;", "UTF-8, ;", "x-UTF-16LE-BOM, '\t'", "UTF-16, ;"})
  void textInExcelsEncodingsKeepsItsAccentsAndANoteMayHaveLines(String encoding, String separator) {
    String text =
        "Account;Core-years;Note\r\nrrg-a;300,5;\"Climat, oc\u00e9an\r\n2e ann\u00e9e\"\r\n"
            .replace(";", separator);

    assertThat(awards(text.getBytes(Charset.forName(encoding)), ""))
        .extracting(Award::getCoreYears, Award::getNote)
        .containsExactly(tuple(300.5, "Climat, oc\u00e9an 2e ann\u00e9e"));
  }

  @Test
  void aNoteIsNoRowForHavingCommasAndOneAccentMakesUtf8() {
    String note =
        "This is the second of the three years that the committee has granted to Ren\u00e9";
    String text = "account,core-years,note\na,1,\"" + note + "\nice, sea, and air\"\n";

    assertThat(awards(text.getBytes(StandardCharsets.UTF_8), "").getFirst().getNote())
        .isEqualTo(note + " ice, sea, and air");
    assertThatThrownBy(() -> awards("account,core-years,note\na,1,\"one\nb,2,two\"\n"))
        .hasMessageContaining("close its quote");
  }

  @Test
  void anEmptyCellSaysNothingAndZeroSaysNone() {
    assertThat(
            AwardSheet.read("account,core-years,project TB,cloud vcpus\na,,0,-\nb,0.0,,0").awards())
        .extracting(row -> String.join(" ", row.getZeroedList()))
        .containsExactly("storage.project.bytes", "core_years cloud.vcpus");
    assertThat(AwardSheet.read("account,members\na,bob").awards().getFirst().getMembersList())
        .containsExactly("bob");
  }

  @Test
  void aWorkbookIsReadByItsValues() throws IOException {
    byte[] file =
        workbook(
            book -> {
              book.newWorksheet("Read me").value(0, 0, "See the next sheet");
              Worksheet sheet = headed(book.newWorksheet("2027"));
              sheet.value(4, 2, LocalDate.of(2027, 4, 1));
              sheet.style(4, 2).format("dd/mm/yy").set();
              sheet.value(4, 3, 46_843);
              sheet.value(4, 4, 1200.0000000000002);
              sheet.style(4, 4).format("#,##0 \"core-years\";[Red]0").set();
              sheet.value(4, 5, 2.5);
              sheet.value(4, 6, "alice");
            });

    assertThat(awards(file, "")).isEqualTo(awards(CLEAN));
    assertThatThrownBy(() -> awards(Arrays.copyOf(file, file.length / 2), ""))
        .isInstanceOf(SheetException.class)
        .hasMessageContaining("damaged");
  }

  @Test
  void whatAWorkbookLeavesUnclearIsRefused() throws IOException {
    byte[] file =
        workbook(
            book -> {
              headed(book.newWorksheet("Formula")).formula(4, 4, "1+1");
              Worksheet dated = headed(book.newWorksheet("Dated"));
              dated.value(4, 4, LocalDate.of(2027, 5, 1));
              dated.style(4, 4).format("d-mmm").set();
              Worksheet typed = headed(book.newWorksheet("Typed"));
              typed.value(4, 4, "1,200");
              typed.value(4, 5, 2.5);
            });

    assertThatThrownBy(() -> awards(file, "")).hasMessageContaining("choose one with --sheet");
    assertThatThrownBy(() -> awards(file, "other"))
        .hasMessageContaining("it has 'Formula', 'Dated'");
    assertThatThrownBy(() -> awards(file, "formula"))
        .hasMessageContaining("'=1+1' is not a number");
    assertThatThrownBy(() -> awards(file, "dated")).hasMessageContaining("is not a number");
    assertThatThrownBy(() -> awards(file, "typed")).hasMessageContaining("thousands separator");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "\u00e9",
        "Montr\u00e9al",
        "premi\u00e8re ann\u00e9e du projet",
        "se\u00f1or",
        "l\u2019\u00e9t\u00e9 \u2013 5 \u20ac"
      })
  void oneAccentAmongManyNumbersIsWestern(String note) {
    String numbers =
        IntStream.range(0, 400)
            .mapToObj(i -> "x" + i + ";" + i + ";\r\n")
            .collect(Collectors.joining());

    for (String rows : List.of("", numbers)) {
      byte[] file =
          ("Account;Core-years;Note\r\n" + rows + "a;1;" + note)
              .getBytes(Charset.forName("windows-1252"));
      assertThat(awards(file, "").getLast().getNote()).isEqualTo(note);
    }
  }

  @Test
  void textThatWouldBeGarbledIsRefused() {
    byte[] file =
        "Account;Core-years;Note\na;1;esp\u00e8ces".getBytes(Charset.forName("x-MacRoman"));

    assertThatThrownBy(() -> awards(file, "")).hasMessageContaining("Save it as CSV UTF-8");
  }
}
