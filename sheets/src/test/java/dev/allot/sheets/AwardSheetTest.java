package dev.allot.sheets;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.allot.api.v1.Award;
import dev.allot.api.v1.ImportedAward;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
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
      a,2027-04-01,,|is given nothing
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
        Csv.write(
            List.of(List.of("account", "core-years", "note"), List.of("a", 1.234, "=1+1,\"x\"")));
    assertThat(text).endsWith("a,1.2340,\"'=1+1,\"\"x\"\"\"\n");
    assertThat(awards(text).getFirst().getNote()).isEqualTo("=1+1,\"x\"");
    assertThat(Csv.write(List.of(List.of(-2.5, " @x", "a;=1", "b\n=2"))))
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
}
