package dev.allot.agent.limits;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.allot.api.internal.v1.RunId;
import dev.allot.api.v1.Enforcement;
import dev.allot.api.v1.NodeShare;
import dev.allot.api.v1.Quantities;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HardwareTest {
  /** Two sockets of two NUMA nodes of two cores, whose second threads are numbered from 8. */
  private static final List<Cpu> MACHINE =
      IntStream.range(0, 16).mapToObj(id -> new Cpu(id, id % 8 / 4, id % 8 / 2, id % 4)).toList();

  @TempDir Path folder;

  @Test
  void jobsGetWholeCoresInAsFewNumaNodesAndSocketsAsHoldThem() throws IOException {
    DeviceAssigner deviceAssigner = new DeviceAssigner(Hardware.of(16, MACHINE, List.of(), null));

    assertThat(grant(deviceAssigner, 1, 2).cpus()).containsExactly(0, 8);
    assertThat(grant(deviceAssigner, 2, 4).cpus()).containsExactly(2, 3, 10, 11);
    assertThat(grant(deviceAssigner, 3, 8).cpus()).containsExactly(4, 5, 6, 7, 12, 13, 14, 15);
    assertThat(grant(deviceAssigner, 4, 2).cpus()).containsExactly(1, 9);
    deviceAssigner.release(run(2));
    assertThat(grant(deviceAssigner, 5, 3).cpus()).containsExactly(2, 3, 10);
  }

  @Test
  void aRunThatIsOverGivesUpItsCpusAndOneThatIsNotSharesThem() throws IOException {
    DeviceAssigner deviceAssigner = new DeviceAssigner(Hardware.of(2, MACHINE, List.of(), null));
    deviceAssigner.restore(run(1), List.of(0));
    deviceAssigner.restore(run(2), List.of(8));

    assertThat(deviceAssigner.grant(run(3), share(1), run(2)::equals).cpus()).containsExactly(8);
    assertThat(grant(deviceAssigner, 4, 2).cpus()).containsExactly(0, 8);
  }

  @Test
  void aNodeThatClaimsMoreCpusThanThereAreBindsNothing() throws IOException {
    Hardware hardware = Hardware.of(17, MACHINE, List.of(), null);

    assertThat(hardware.enforcement()).isEqualTo(Enforcement.ENFORCEMENT_SAMPLED);
    assertThat(grant(new DeviceAssigner(hardware), 1, 4).cpus()).isEmpty();
  }

  @Test
  void theKernelsListsAreRead() throws IOException {
    Path topology = Files.createDirectories(folder.resolve("cpu5/topology"));
    Files.createDirectory(folder.resolve("cpu5/node3"));
    Files.writeString(topology.resolve("core_id"), "2\n");
    Files.writeString(topology.resolve("physical_package_id"), "1\n");

    assertThat(
            Cpu.allowed(
                Files.writeString(
                    folder.resolve("status"), "Name:\tjava\nCpus_allowed_list:\t0-1,5\n"),
                folder))
        .containsExactly(new Cpu(0, 0, 0, 0), new Cpu(1, 0, 0, 1), new Cpu(5, 1, 3, 2));
  }

  /** The answers are synthetic, in the form of NVIDIA's manuals. */
  @Test
  void gpusAndSlicesAreFoundWithTheirTypesAndDevices() {
    List<Gpu> gpus =
        NvidiaSmi.parse(
            """
            GPU 0: NVIDIA A100-SXM4-80GB (UUID: GPU-aa)
              MIG 3g.40gb     Device  0: (UUID: MIG-a1)
              MIG 1g.10gb     Device  1: (UUID: MIG-a2)
            GPU 1: NVIDIA H100 80GB HBM3 (UUID: GPU-bb)
            GPU 2: Tesla V100-PCIE-32GB (UUID: GPU-cc)
            GPU 3: NVIDIA GeForce RTX 4090 (UUID: GPU-dd)
            """,
            "    GPU UUID : GPU-aa\n    Minor Number : 1\n    GPU UUID : GPU-bb\n    GPU PDI : 0\n    Minor Number : 0\n",
            "");

    assertThat(gpus)
        .map(gpu -> gpu.type() + " " + gpu.device() + " " + gpu.sliceId())
        .containsExactly(
            "a100_3g.40gb /dev/nvidia1 MIG-a1",
            "a100_1g.10gb /dev/nvidia1 MIG-a2",
            "h100 /dev/nvidia0 ",
            "v100 /dev/nvidia2 ",
            "rtx4090 /dev/nvidia3 ");
  }

  @Test
  void aBrokenDriverStopsTheAgentInsteadOfHidingItsGpus() throws IOException {
    Path program =
        Files.writeString(folder.resolve("nvidia-smi"), "#!/bin/sh\necho 'No driver.'; exit 9\n");
    Files.setPosixFilePermissions(program, PosixFilePermissions.fromString("rwx------"));

    assertThatThrownBy(() -> NvidiaSmi.discover(":" + folder))
        .hasMessageContainingAll("No driver.", "--gpus");
    assertThat(NvidiaSmi.discover(folder.resolve("none").toString())).isEmpty();
  }

  @Test
  void cudaIsToldOfTheJobsGpusAsItWillNumberThem() throws IOException {
    List<Gpu> gpus = new ArrayList<>();
    for (int index = 0; index < 3; index++) {
      gpus.add(new Gpu("a100", Files.createFile(folder.resolve("nvidia" + index)), ""));
    }
    Files.writeString(folder.resolve("cgroup.type"), "domain\n");
    Files.writeString(folder.resolve("cgroup.controllers"), "cpuset memory\n");
    Files.writeString(folder.resolve("cgroup.procs"), "");
    NodeShare last = share(1).toBuilder().addGpuIndices(2).build();
    DeviceAssigner open = new DeviceAssigner(new Hardware(List.of(), gpus, null));

    DeviceAssigner.Grant confined =
        new DeviceAssigner(new Hardware(List.of(), gpus, folder)).grant(run(1), last, _ -> false);

    assertThat(confined.variables()).containsEntry("CUDA_VISIBLE_DEVICES", "0");
    assertThat(confined.deniedDevices())
        .containsExactly(gpus.get(0).device(), gpus.get(1).device());
    assertThat(open.grant(run(1), last, _ -> false).variables())
        .containsEntry("CUDA_VISIBLE_DEVICES", "2");
    assertThat(grant(open, 2, 1).variables()).containsEntry("CUDA_VISIBLE_DEVICES", "");
  }

  private static DeviceAssigner.Grant grant(DeviceAssigner deviceAssigner, long job, int cpus) {
    return deviceAssigner.grant(run(job), share(cpus), _ -> false);
  }

  private static RunId run(long job) {
    return RunId.newBuilder().setJob(job).build();
  }

  private static NodeShare share(int cpus) {
    return NodeShare.newBuilder().setResources(Quantities.newBuilder().setCpus(cpus)).build();
  }

  @Test
  void aLayoutIsKnownOnlyIfRegular() {
    List<Cpu> cpus =
        List.of(new Cpu(0, 0, 0, 0), new Cpu(1, 0, 0, 0), new Cpu(2, 1, 1, 0), new Cpu(3, 1, 1, 0));
    assertThat(CpuLayout.of(cpus)).isEqualTo(new CpuLayout(2, 1, 2));
    assertThat(CpuLayout.of(cpus.subList(0, 3))).isEqualTo(CpuLayout.UNKNOWN);
    assertThat(CpuLayout.of(List.of())).isEqualTo(CpuLayout.UNKNOWN);
  }

  @Test
  void aNodeWithACoreForEachCpuGivesWholeCoresOnEverySocket() throws IOException {
    Hardware hardware = Hardware.ofMachine(8, MACHINE, List.of(), null);
    DeviceAssigner deviceAssigner = new DeviceAssigner(hardware);
    // A job from before the upgrade holds only the second thread of the first core.
    deviceAssigner.restore(run(1), List.of(8));

    assertThat(hardware.layout()).isEqualTo(new CpuLayout(2, 4, 2));
    assertThat(grant(deviceAssigner, 2, 1).cpus()).containsExactly(1, 9);
    assertThat(grant(deviceAssigner, 3, 4).cpus()).containsExactly(4, 5, 6, 7, 12, 13, 14, 15);
    assertThat(grant(deviceAssigner, 4, 2).cpus()).containsExactly(2, 3, 10, 11);
    assertThat(
            grant(new DeviceAssigner(Hardware.ofMachine(16, MACHINE, List.of(), null)), 1, 1)
                .cpus())
        .hasSize(1);
  }

  @Test
  void aSliceHasTheCapabilitiesOfItsInstancesUnderItsCardsMinorNumber() {
    List<Gpu> gpus =
        NvidiaSmi.parse(
            """
            GPU 0: NVIDIA A100-SXM4-40GB (UUID: GPU-aa)
              MIG 3g.20gb     Device  0: (UUID: MIG-a0)
              MIG 1g.5gb      Device  1: (UUID: MIG-a1)
            GPU 1: NVIDIA A100-SXM4-40GB (UUID: GPU-bb)
              MIG 7g.40gb     Device  0: (UUID: MIG-b0)
            """,
            """
            GPU 00000000:07:00.0
                MIG Device
                    Index                 : 0
                    GPU Instance ID       : 2
                    Compute Instance ID   : 0
                MIG Device
                    Index                 : 1
                    GPU Instance ID       : 9
                    Compute Instance ID   : 0
                GPU UUID                  : GPU-aa
                Minor Number              : 1

            GPU 00000000:0F:00.0
                MIG Device
                    Index                 : 0
                    GPU Instance ID       : 0
                    Compute Instance ID   : 0
                GPU UUID                  : GPU-bb
                Minor Number              : 0
            """,
            """
            config 1
            gpu0/gi0/access 3
            gpu0/gi0/ci0/access 4
            gpu0/gi2/access 21
            gpu1/gi2/access 156
            gpu1/gi2/ci0/access 157
            gpu1/gi9/access 219
            gpu1/gi9/ci0/access 220
            """);

    assertThat(gpus)
        .map(
            gpu ->
                gpu.files().stream()
                    .map(Path::toString)
                    .collect(Collectors.joining(" "))
                    .replace("/dev/nvidia-caps/nvidia-", ""))
        .containsExactly(
            "/dev/nvidia1 cap156 cap157", "/dev/nvidia1 cap219 cap220", "/dev/nvidia0 cap3 cap4");
  }

  @Test
  void declaredGpusOnlyNameThoseThatAreFound() {
    List<Gpu> found =
        List.of(
            new Gpu("t4", Path.of("/dev/nvidia2"), ""),
            new Gpu("a100_1g.5gb", Path.of("/dev/nvidia1"), "MIG-1"),
            new Gpu("a100_3g.20gb", Path.of("/dev/nvidia1"), "MIG-3"),
            new Gpu("a100", Path.of("/dev/nvidia0"), ""));

    assertThat(
            DeclaredGpus.apply(
                List.of("nvidia_a100_3g.19gb", "A100_big", "2g.10gb", "1g.5gb"), found))
        .map(gpu -> gpu.offered() + " " + gpu.type() + " " + gpu.device() + " " + gpu.sliceId())
        .containsExactly(
            "false t4 /dev/nvidia2 ",
            "true 1g.5gb /dev/nvidia1 MIG-1",
            "true nvidia_a100_3g.19gb /dev/nvidia1 MIG-3",
            "true A100_big /dev/nvidia0 ");
    assertThat(DeclaredGpus.apply(List.of("mi250"), List.of()))
        .containsExactly(Gpu.declared(0, "mi250"));
  }

  @Test
  void aJobIsDeniedOtherSlicesAndWithheldGpusWhileItsHooksGetTheNodesNumbers() throws IOException {
    List<Path> files = new ArrayList<>();
    for (String name : List.of("nvidia0", "nvidia1", "nvidia2", "cap1", "cap2")) {
      files.add(Files.createFile(folder.resolve(name)));
    }
    Files.writeString(folder.resolve("cgroup.type"), "domain\n");
    Files.writeString(folder.resolve("cgroup.controllers"), "cpuset memory\n");
    Files.writeString(folder.resolve("cgroup.procs"), "");
    List<Gpu> gpus =
        List.of(
            new Gpu("t4", files.get(0), "").withheld(),
            new Gpu("a100", files.get(1), ""),
            new Gpu(
                "1g", files.get(2), "MIG-1", List.of(files.get(3)), true, Gpu.Vendor.NVIDIA, ""),
            new Gpu(
                "1g", files.get(2), "MIG-2", List.of(files.get(4)), true, Gpu.Vendor.NVIDIA, ""));
    DeviceAssigner deviceAssigner = new DeviceAssigner(new Hardware(List.of(), gpus, folder));

    DeviceAssigner.Grant whole =
        deviceAssigner.grant(run(1), share(1).toBuilder().addGpuIndices(0).build(), _ -> false);
    DeviceAssigner.Grant slice =
        deviceAssigner.grant(run(2), share(1).toBuilder().addGpuIndices(2).build(), _ -> false);

    assertThat(whole.variables()).containsEntry("CUDA_VISIBLE_DEVICES", "0");
    assertThat(whole.hookVariables()).containsEntry("CUDA_VISIBLE_DEVICES", "1");
    assertThat(slice.variables()).containsEntry("CUDA_VISIBLE_DEVICES", "MIG-2");
    assertThat(slice.deniedDevices()).containsExactly(files.get(0), files.get(1), files.get(3));
  }
}
