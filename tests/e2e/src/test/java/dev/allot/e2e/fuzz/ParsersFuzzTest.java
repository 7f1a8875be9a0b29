package dev.allot.e2e.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.allot.api.v1.SubmitJobRequest;
import dev.allot.cli.steps.pmi.PmiServer;
import dev.allot.nodes.drivers.managers.formats.LicenceListings;
import dev.allot.nodes.drivers.managers.formats.ManagerException;
import dev.allot.nodes.drivers.managers.formats.ReportedJob;
import dev.allot.nodes.drivers.managers.formats.ReportedNode;
import dev.allot.nodes.drivers.managers.formats.WikiRecord;
import dev.allot.simulator.workload.ReplayException;
import dev.allot.simulator.workload.Workload;
import dev.allot.simulator.workload.WorkloadLog;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.imports.SlurmImport;
import dev.allot.slurm.options.Option;
import dev.allot.slurm.site.ImportedSite;
import dev.allot.slurm.site.SiteFile;
import dev.allot.slurm.submit.sbatch.Directives;
import dev.allot.slurm.submit.sbatch.SbatchOptions;
import dev.allot.slurm.values.HostList;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The parsers of users' scripts, sites' files and other programs' output. */
class ParsersFuzzTest {
  private static final ZonedDateTime NOW =
      ZonedDateTime.parse("2030-01-31T12:00-05:00[America/Toronto]");

  @TempDir Path folder;

  @Test
  void theFuzzerFindsAnOverflowAndARecursionThatAreThere() {
    Fuzzer fuzzer = new Fuzzer(List.of("1"), List.of("2"));

    assertThatThrownBy(
            () ->
                fuzzer.check(
                    500,
                    SyntaxException.class,
                    text ->
                        text.matches("\\d{1,12}")
                            ? Integer.parseInt(text)
                            : text.matches("(1|22?)*")))
        .hasMessageContainingAll("NumberFormatException", "StackOverflowError", "-Dallot.seed=");
  }

  @Test
  void directives() throws Exception {
    List<String> examples =
        """
        #SBATCH -J "a b" -t 1-2:03:04 --time-min=5 -N 1-2 -n 4 -c2 --mem=1G
        #SBATCH --gres=gpu:a100:2 --ntasks-per-gpu=2 --mem-per-gpu=512M
        #SBATCH -G 4 --cpus-per-gpu=3 --ntasks-per-node=2 --mincpus=8
        #SBATCH --array=0-99:2,200%10 -d afterok:12_3:13,after:4+10
        #SBATCH -b now+2hours --deadline=2031-01-20T12:30:45 --nice=5
        #SBATCH -b 01/20/31-16:00 --signal=B:USR1@30 --switches=2@1:00
        #SBATCH -C a&(b|c) -w n[1-4] -x g[01-02] -L matlab:2,ansys
        #SBATCH --export=ALL,A=1 -o %x-%5j.out --mail-type=END,FAIL -D sub
        #PBS -l nodes=2:ppn=4:gpus=1:ib,mem=2gb,walltime=1:02:03:00
        #PBS -l select=2:ncpus=8:mpiprocs=4:mem=500mb -a 203101201230.45
        #MSUB -W depend=afterok:12.head:13[2] -t 1-9%2 -p -5 -o h:/a/$PBS_JOBID
        #BSUB -J a[1-3] -n 4 -W 1:30 -M 100 -o out.%I -x
        """
            .lines()
            .toList();
    List<String> tokens =
        new ArrayList<>(
            Fuzzer.words(
                "= - -- : , % @ [ ] ( ) & | * + ? _ / . # 1 G T now tomorrow noon pm weeks gpu singleton ppn= nodes= UNLIMITED"));
    tokens.addAll(List.of(" ", "\n#SBATCH ", "\n#PBS -l ", "\nls\n"));
    SbatchOptions.TABLE
        .options()
        .forEach(
            option ->
                tokens.add(
                    " --" + option.name() + (option.value() == Option.Value.NONE ? " " : "=")));

    new Fuzzer(examples, tokens)
        .check(
            6_000,
            SyntaxException.class,
            lines ->
                Directives.apply(
                    SubmitJobRequest.newBuilder().setScript("#!/bin/sh\n" + lines).build(), NOW));
  }

  @Test
  void hostLists() throws Exception {
    new Fuzzer(
            List.of("n[01-04,9],g1", "r[1-2]n[0-3]-ib a7 a8", "n[8-11],n012,9"),
            Fuzzer.words("[ ] , - n 0 9 [1] [1-3] [09-10]"))
        .check(
            10_000,
            SyntaxException.class,
            list -> {
              List<String> names = HostList.expand(list);
              assertThat(names.size()).isLessThanOrEqualTo(HostList.MAX_NAMES);
              List<String> some = names.subList(0, Math.min(names.size(), 100));
              assertThat(HostList.expand(HostList.compress(some))).isEqualTo(some);
              return names.size();
            });
  }

  @Test
  void slurmConfiguration() throws Exception {
    Files.writeString(folder.resolve("more.conf"), "NodeName=m1\n");
    List<String> examples =
        List.of(
            """
            ClusterName=lab
            NodeName=DEFAULT Sockets=2 CoresPerSocket=4 ThreadsPerCore=2 RealMemory=8000
            NodeName=n[1-4] Feature=ib,\\
              intel Weight=5 Gres=gpu:a100:2(S:0),mps:100 # ours
            NodeSet=fast Feature=ib
            PartitionName=p Nodes=fast Default=YES MaxTime=1-0 DefaultTime=30 MaxNodes=2 PriorityTier=5 GraceTime=60
            """,
            """
            Licenses=matlab:10,ansys DefMemPerCPU=500 KillWait=45
            PreemptType=preempt/partition_prio PreemptMode=REQUEUE
            PriorityType=priority/multifactor PriorityWeightAge=100 PriorityMaxAge=7-0 PriorityDecayHalfLife=14-0
            SchedulerParameters=bf_window=120,bf_max_job_test=50
            NodeName=g1 CPUs=16 Boards=1
            PartitionName=g Nodes=ALL AllowQos=high DefMemPerNode=100 TRESBillingWeights="CPU=1.0,Mem=0.25G,GRES/gpu=2"
            """,
            "ClusterName=more\nInclude %c.conf\ninclude m*.conf2\nPartitionName=p Nodes=m1\n",
            "SwitchName=a Nodes=n[1-2] LinkSpeed=1\nSwitchName=b Nodes=n3\nSwitchName=top Switches=a,b\n",
            "BlockName=a Nodes=n[1-2]\nBlockName=b Nodes=n[3-4]\nBlockSizes=2,4\n",
            "NodeName=g1 Name=gpu Type=t4 File=/dev/nvidia[0-1] Count=2\n",
            """
            QOS - 'high':Priority=10:Preempt='low':MaxWall=1-0:UsageFactor=2.5
            QOS - 'low':GraceTime=30:MaxTRESPerUser=cpu=4,mem=2G,gres/gpu:a100=1
            Cluster - 'lab':QOS='normal'
            Parent - 'root'
            Account - 'physics':Fairshare=10:GrpTRES=cpu=64
            Parent - 'physics'
            User - 'ada':DefaultAccount='physics':QOS='+high':MaxJobs=5
            """,
            "sacctmgr -i add account a Fairshare=3\nadd user eve Account=a MaxWall=60\nmodify user eve set MaxJobs=5\n",
            "Account|User|RawShares|RawUsage\nroot|||90\n physics||10|90\n  physics|ada|parent|70\n");
    List<String> tokens =
        new ArrayList<>(
            Fuzzer.words(
                "= , : - | [ ] { ( ) * # ' \" \\ 1 K G ALL DEFAULT UNLIMITED gpu parent root where set Nodes= Switches= Parent="));
    tokens.addAll(
        List.of(
            " ", "\n", "\\\n", "\nNodeName=", "\nPartitionName=", "\nSwitchName=", "\nAccount - "));

    new Fuzzer(examples, tokens)
        .check(
            3_000,
            SyntaxException.class,
            text -> {
              // Includes stay within the test's folder.
              String kept =
                  text.toLowerCase(Locale.ROOT).contains("clude") ? text.replace('/', '_') : text;
              ImportedSite site =
                  SlurmImport.read(
                      List.of(new SiteFile("slurm.conf", folder.resolve("slurm.conf"), kept)));
              return List.of(
                  site.report.needless(),
                  site.policy,
                  site.partitions.size(),
                  site.report.differences().stream().mapToInt(String::length).max());
            });
  }

  @Test
  void wiki() throws Exception {
    List<String> examples =
        List.of(
            "SC=0\nn1 STATE=Idle;CPROC=8;CMEMORY=1024;FEATURE=a:b\\:c;GMETRIC[temp]=3.5;CPULOAD=0.5#n2 STATE=Down POWER=off",
            "GLOBAL STATE=Idle ARES=f1:10,f2:3 CRES=f1:12,f2:3",
            "j1 STATE=Running UNAME=ada NAME=\"my #1; job\" TASKS=4 TASKLIST=n1:n1,n2 WCLIMIT=3600 STARTTIME=1700000000 RMEM=10 EXITCODE=-1");
    List<String> tokens =
        new ArrayList<>(
            Fuzzer.words("a STATE= Idle \" \\ # ; : , = GMETRIC[ ] [ TASKS= NODES= 9 CRES= SC="));
    tokens.addAll(List.of(" ", "\n"));

    new Fuzzer(examples, tokens)
        .check(
            10_000,
            ManagerException.class,
            text -> {
              List<Object> read = new ArrayList<>();
              for (WikiRecord record : WikiRecord.parse(text)) {
                read.add(
                    record.id().startsWith("j")
                        ? ReportedJob.of(record)
                        : record.id().equals(ReportedNode.GLOBAL)
                            ? LicenceListings.ofGlobalNode(record)
                            : ReportedNode.of(record));
              }
              return read;
            });
  }

  @Test
  void workloadLogs() throws Exception {
    List<String> examples =
        List.of(
            "; MaxProcs: 64\n1 0 5 100 4 -1 -1 4 200 -1 1 3 2 -1 1 -1 -1 -1\n2 7 0 0.5 8 -1 -1 -1 1e3 -1 1 4 -1 -1 1 -1 -1 -1\n",
            ";MaxNodes:8\r\n1,0,5,100,4,-1,-1,4,60,-1,1,3,2,-1,1,-1,-1,-1\r\n",
            "JobID|JobName|UID|Submit|Start|End|Elapsed|AllocCPUS|Timelimit|State\n7_1|a|b|100|2030-01-01T00:00:00|2030-01-01T00:01:00|2030-01-01T00:02:00|00:01:00|2K|1-00:00:00|COMPLETED\n",
            "JobIDRaw,User,Submit,ElapsedRaw,TimelimitRaw,AllocTRES\n8,ada,1700000000,60,UNLIMITED,cpu=4,mem=1G\n");
    List<String> tokens =
        new ArrayList<>(
            Fuzzer.words("; , | : - . e + 1 -1 K T MaxProcs: Unknown INVALID JobID Start"));
    tokens.addAll(List.of(" ", "\n"));
    Path file = folder.resolve("log");

    new Fuzzer(examples, tokens)
        .check(
            2_000,
            ReplayException.class,
            text -> {
              Files.write(file, text.getBytes(UTF_8));
              WorkloadLog log = WorkloadLog.read(file);
              Workload workload = log.on(log.processors().orElse(16));
              assertThat(workload.jobs())
                  .allMatch(
                      job ->
                          job.processors() > 0
                              && job.submit() >= 0
                              && job.run() > 0
                              && job.run() <= job.limit());
              return List.of(workload, log.warnings());
            });
  }

  /** Its one way to refuse is to end the step with a reason. */
  @Test
  void pmi() throws Exception {
    List<String> examples =
        List.of(
            "cmd=init pmi_version=1\ncmd=get_maxes\ncmd=put kvsname=2.3 key=k value=a b\ncmd=barrier_in\ncmd=get key=k\ncmd=finalize\n",
            "cmd=init pmi_version=2\n13    cmd=fullinit;30    cmd=kvs-put;key=k0;value=a;;b;14    cmd=kvs-fence;27    cmd=kvs-get;key=k0;thrid=1;",
            "cmd=init pmi_version=2\n38    cmd=info-getnodeattr;key=na;wait=TRUE;36    cmd=info-putnodeattr;key=na;value=x;13    cmd=finalize;",
            "cmd=get key=PMI_process_mapping\ncmd=abort exitcode=7\n");
    List<String> tokens =
        new ArrayList<>(
            Fuzzer.words(
                "cmd= mcmd= key= value= thrid= ; ;; = init abort barrier_in kvs-fence info-getjobattr 4090"));
    tokens.addAll(List.of(" ", "\n", "0     "));

    new Fuzzer(examples, tokens)
        .check(
            5_000,
            SyntaxException.class,
            text -> {
              StringBuilder said = new StringBuilder();
              PmiServer server =
                  new PmiServer(
                      "2.3",
                      new int[] {0, 0},
                      rank -> -1,
                      new PmiServer.Ranks() {
                        @Override
                        public void send(int rank, byte[] bytes) {
                          assertThat(rank).isBetween(0, 1);
                          said.append(new String(bytes, UTF_8));
                        }

                        @Override
                        public void abort(String reason, int exitCode) {
                          assertThat(reason).startsWith("task ").hasSizeLessThan(5_000);
                          assertThat(exitCode).isBetween(0, 255);
                        }
                      });
              byte[] bytes = text.getBytes(UTF_8);
              server.receive(0, Arrays.copyOf(bytes, bytes.length / 2));
              server.receive(1, bytes);
              server.receive(0, Arrays.copyOfRange(bytes, bytes.length / 2, bytes.length));
              return said;
            });
  }
}
