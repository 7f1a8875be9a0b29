package dev.allot.agent.limits;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.internal.v1.RunId;
import dev.allot.api.v1.GpuSample;
import dev.allot.api.v1.NodeShare;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the drivers' files and answers hold here is synthetic. */
class GpuDriversTest {
  @TempDir Path sys;

  @Test
  void amdsGpusAreFoundInRocmsOrderAndMeasured() throws IOException {
    write("class/kfd/kfd/topology/nodes/0/properties", "cpu_cores_count 64\nsimd_count 0\n");
    write(
        "class/kfd/kfd/topology/nodes/1/properties",
        "simd_count 440\ndrm_render_minor 129\nlocation_id 49408\ndomain 0\ngfx_target_version 90010\n");
    write(
        "class/kfd/kfd/topology/nodes/2/properties",
        "simd_count 440\ndrm_render_minor 128\nlocation_id 768\ndomain 1\ngfx_target_version 90010\n");
    write("bus/pci/devices/0000:c1:00.0/product_name", "AMD INSTINCT MI250X OAM\n");
    write("bus/pci/devices/0000:c1:00.0/gpu_busy_percent", "75\n");
    write("bus/pci/devices/0000:c1:00.0/mem_info_vram_used", "1000\n");
    write("bus/pci/devices/0000:c1:00.0/mem_info_vram_total", "4000\n");
    AmdGpus driver = new AmdGpus(sys);

    List<Gpu> found = driver.discover();

    assertThat(found.stream().map(gpu -> gpu.type() + " " + gpu.device() + " " + gpu.address()))
        .containsExactly(
            "mi250x /dev/dri/renderD129 0000:c1:00.0", "gfx90a /dev/dri/renderD128 0001:03:00.0");
    assertThat(driver.measure(found.getFirst()))
        .contains(
            GpuSample.newBuilder()
                .setLoad(0.75f)
                .setMemoryBytes(1000)
                .setTotalMemoryBytes(4000)
                .build());
    assertThat(driver.measure(found.getLast())).isEmpty();
  }

  @Test
  void aJobIsDeniedTheOtherAmdGpusAndIsToldOfItsOwnByRocmsVariableAlone() throws IOException {
    List<Gpu> gpus = new ArrayList<>();
    for (String name : List.of("renderD128", "renderD129")) {
      gpus.add(new Gpu("mi250x", write(name, ""), "", List.of(), true, Gpu.Vendor.AMD, ""));
    }
    write("tree/cgroup.type", "domain\n");
    write("tree/cgroup.controllers", "cpuset memory\n");
    write("tree/cgroup.procs", "");

    DeviceAssigner.Grant grant =
        new DeviceAssigner(new Hardware(List.of(), gpus, sys.resolve("tree")))
            .grant(
                RunId.getDefaultInstance(),
                NodeShare.newBuilder().addGpuIndices(1).build(),
                _ -> false);

    assertThat(grant.deniedDevices()).containsExactly(sys.resolve("renderD128"));
    assertThat(grant.variables()).isEqualTo(Map.of("ROCR_VISIBLE_DEVICES", "0"));
  }

  @Test
  void nvidiasSamplesAreFoundByTheAddressOfDiscovery() {
    Gpu gpu =
        NvidiaSmi.parse(
                "GPU 0: NVIDIA H100 (UUID: GPU-a)",
                "GPU 00000000:0A:00.0\n    GPU UUID : GPU-a\n    Minor Number : 3\n",
                "")
            .getFirst();

    assertThat(NvidiaSmi.samples("00000000:0A:00.0, 40, 2, 8\n00000000:0B:00.0, [N/A], 2, 8\n"))
        .isEqualTo(
            Map.of(
                gpu.address(),
                GpuSample.newBuilder()
                    .setLoad(0.4f)
                    .setMemoryBytes(2 << 20)
                    .setTotalMemoryBytes(8 << 20)
                    .build()));
  }

  private Path write(String name, String text) throws IOException {
    Files.createDirectories(sys.resolve(name).getParent());
    return Files.writeString(sys.resolve(name), text);
  }
}
