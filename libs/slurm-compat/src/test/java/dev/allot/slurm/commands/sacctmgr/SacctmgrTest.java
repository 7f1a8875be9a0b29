package dev.allot.slurm.commands.sacctmgr;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.allot.api.v1.RecentUsage;
import dev.allot.slurm.Recorded;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.options.Argument;
import dev.allot.slurm.options.Arguments;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SacctmgrTest {
  private final FakeDirectory directory = new FakeDirectory();

  @BeforeEach
  void plant() {
    """
    add qos high Priority=10 MaxJobsPerUser=2 UsageFactor=2.5
    add account Science Fairshare=10 QOS=normal MaxWall=1-00:00 MaxTRES=cpu=8,mem=4G
    create account physics,chem parent=science Description="It's ':Fairshare=9:' here" GrpTRES=gres/gpu:a100=2
    add user alice Account=chem,physics DefaultAccount=physics MaxTRES=cpu=4
    add user name=bob account=chem fairshare=parent
    add coordinator account=chem names=bob,zoe
    """
        .lines()
        .forEach(this::change);
  }

  private ChangePlan change(String line) {
    return directory.take(new Sacctmgr(Sacctmgr.words(line)).change(directory));
  }

  private List<String> show(String line) {
    Arguments arguments = Sacctmgr.TABLE.parse(Argument.ofCommandLine(Sacctmgr.words(line)));
    return new Sacctmgr(arguments.operands().stream().map(Argument::text).toList())
        .show(arguments, directory, Recorded.NOW);
  }

  private static String dump(AccountSource from) {
    return new Sacctmgr(List.of("dump", "one")).dump(from);
  }

  @Test
  void associationsShowAsATreeWithWhatTheyInherit() {
    assertThat(show("-P show assoc tree format=Account,User,Share,MaxTRES,GrpTRES,MaxWall,QOS"))
        .containsExactly(
            "Account|User|Share|MaxTRES|GrpTRES|MaxWall|QOS",
            "root||1||||high,normal",
            " science||10|cpu=8,mem=4G||1-00:00:00|normal",
            "  chem||1|cpu=8,mem=4G|gres/gpu:a100=2|1-00:00:00|normal",
            "   chem|alice|1|cpu=4,mem=4G||1-00:00:00|normal",
            "   chem|bob|parent|cpu=8,mem=4G||1-00:00:00|normal",
            "  physics||1|cpu=8,mem=4G|gres/gpu:a100=2|1-00:00:00|normal",
            "   physics|alice|1|cpu=4,mem=4G||1-00:00:00|normal");
    assertThat(show("list user alice"))
        .containsExactly(
            "      User   Def Acct     Admin ",
            "---------- ---------- --------- ",
            "     alice    physics      None ");
    assertThat(show("-n -s list user alice format=account%-6"))
        .containsExactly("chem   ", "physi+ ");
    assertThat(show("-np show qos high format=name,prio,usagefactor,maxjobspu"))
        .containsExactly("high|10|2.500000|2|");
  }

  @Test
  void aChangeTouchesOnlyWhatItNames() {
    change(
        "modify user alice where account=chem set qos+=high MaxTRES=cpu=-1,node=2 DefaultAccount=chem");
    assertThat(
            show(
                "-nP show user alice withassoc woplimits format=account,defaultaccount,qos,maxtres"))
        .containsExactly("chem|chem|high,normal|node=2", "physics|chem||cpu=4");
    assertThat(
            change("modify user alice where account=chem set RawUsage=86400")
                .changes()
                .getFirst()
                .getSetRecentUsage())
        .isEqualTo(
            RecentUsage.newBuilder().setAccount("chem").setUser("alice").setCpu(86_400).build());
    assertThat(change("modify user nobody set fairshare=2").missed()).isTrue();
    assertThat(change("add account chem fairshare=3").missed()).isTrue();
    change("delete user bob");
    assertThat(show("-nP show coordinator")).containsExactly("chem|zoe");
    assertThat(change("delete account science,chem,physics").lines().getLast())
        .isEqualTo(" Deleting account science");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          modify account chem set MaxJobsAccrue=100   | has no meaning here
          modify qos high set Flags=NoReserve         | has no meaning in Allot
          modify account chem set Fairshare=ten       | give a whole number
          modify account chem set Fairshare+=1        | holds one value
          modify account chem set qos-=normal         | leaves no QOS
          modify account chem Fairshare=2             | nothing to change
          modify user bob set DefaultAccount=physics  | add the user to it first
          delete user where account=                  | is empty
          delete user where description=debug         | is not a condition
          delete user where cluster=allot             | say which to delete
              delete user bob where cluster=one           | knows no cluster 'one'
              add cluster other MaxJobs=1                 | knows no cluster 'other'
              modify cluster where name=b set MaxJobs=1   | knows no cluster 'b'
              add account art Cluster=allot,other         | knows no cluster 'other'
              modify qos high where cluster=b set prio=1  | knows no cluster 'b'
              load file=a.cfg cluster=other               | knows no cluster 'other'
          add user carol                              | name an account
          add user carol account=biology              | there is no account
          add wckey one                               | is not an entity
          """)
  void whatCannotBeHonouredIsRefused(String line, String cause) {
    assertThatThrownBy(() -> change(line))
        .isInstanceOf(SyntaxException.class)
        .hasMessageContaining(cause);
  }

  @Test
  void aDumpLoadsIntoTheSameAccountsAndThenChangesNothing() {
    String text = dump(directory);
    FakeDirectory other = new FakeDirectory();
    assertThat(other.take(Sacctmgr.load("\uFEFF" + text.replace("\n", "\r\n"), other)).warnings())
        .isEmpty();
    assertThat(dump(other)).isEqualTo(text);
    assertThat(other.accounts.get("chem").getDescription()).isEqualTo("It's ':Fairshare=9:' here");
    assertThat(other.accounts.get("chem").getCoordinatorsList()).containsExactly("bob", "zoe");
    assertThat(Sacctmgr.load(text, directory).changes()).isEmpty();
  }

  @Test
  void aLoadWarnsOfWhatItLeavesOutAndNamesTheLineOfAFault() {
    ChangePlan edit =
        directory.take(
            Sacctmgr.load(
                "Account - art:Description='O'Neil':MaxJobsAccrue=5:MaxWall=2:30:00:GrpTRES=gres/gpu:h100=1:Fairshare=3",
                directory));
    assertThat(edit.warnings()).singleElement().asString().contains("MaxJobsAccrue");
    assertThat(show("-nP show account art format=descr,maxwall,grptres,share"))
        .containsExactly("O'Neil|02:30:00|gres/gpu:h100=1|3");
    assertThatThrownBy(() -> Sacctmgr.load("# one\nParent - 'nowhere'", directory))
        .hasMessageStartingWith("line 2: there is no account");
  }

  @Test
  void aLoadLeavesOutADefaultQosThatIsNotAllowedExceptForTheRoot() {
    ChangePlan load =
        directory.take(
            Sacctmgr.load(
                "Cluster - 'a':DefaultQOS='high':QOS='normal'\nAccount - art:DefaultQOS='high':QOS='normal'",
                directory));
    assertThat(load.warnings()).singleElement().asString().contains("DefaultQOS of art");
    assertThat(show("-nP show cluster format=qos,defaultqos")).containsExactly("normal|high");
  }

  @Test
  void aRealSitesScriptAndDumpAreTaken() throws IOException {
    Path samples = Path.of(System.getProperty("allot.root"), "../shared/samples/accounting");
    assumeTrue(Files.isDirectory(samples), "../shared is absent");
    for (String line : Files.readAllLines(samples.resolve("sacctmgr-commands.txt"))) {
      if (line.startsWith("list")) {
        assertThat(show(line)).hasSizeGreaterThan(160);
      } else if (!Sacctmgr.words(line).isEmpty()) {
        assertThat(change(line.replace("Name=ubhpc", "Name=allot")).missed()).as(line).isFalse();
      }
    }
    directory.take(
        Sacctmgr.load(Files.readString(samples.resolve("sacctmgr-dump.cfg")), directory));
    assertThat(show("-nP show assoc user=user1 format=account,share,qos"))
        .containsExactly("physics|parent|debug,general-compute");
  }

  @Test
  void aLoadKeepsABarOrIsRefused() {
    directory.take(
        Sacctmgr.load("Account - old:GrpSubmitJobs=0:MaxWallDurationPerJob=00:00:00", directory));
    assertThat(show("-nP show account old format=grpsubmit,maxwall")).containsExactly("0|00:00:00");
    assertThatThrownBy(
            () -> Sacctmgr.load("Account - art\nAccount - old:GrpTRES=energy=0", directory))
        .hasMessageStartingWith("line 2: nothing is loaded: GrpTRES=energy=0 bars jobs");
  }
}
