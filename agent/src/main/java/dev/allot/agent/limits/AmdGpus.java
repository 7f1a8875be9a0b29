package dev.allot.agent.limits;

import dev.allot.api.v1.GpuSample;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds and measures AMD's GPUs through the files of their kernel driver.
 *
 * @param sys where sysfs is mounted
 */
public record AmdGpus(Path sys) {
  public static final AmdGpus OF_THIS_MACHINE = new AmdGpus(Path.of("/sys"));

  private static final Pattern MODEL = Pattern.compile("\\bmi\\d+[a-z]?\\b");

  /** In the order of the driver's compute nodes, in which ROCm numbers them. */
  public List<Gpu> discover() {
    Path nodes = sys.resolve("class/kfd/kfd/topology/nodes");
    List<Gpu> gpus = new ArrayList<>();
    for (int index = 0; Files.isDirectory(nodes.resolve(Integer.toString(index))); index++) {
      Map<String, Long> properties =
          text(nodes.resolve(index + "/properties"))
              .lines()
              .map(line -> line.split(" ", 2))
              .filter(words -> words.length == 2 && words[1].matches("\\d{1,18}"))
              .collect(
                  Collectors.toMap(
                      words -> words[0], words -> Long.valueOf(words[1]), (first, _) -> first));
      // The nodes that stand for CPUs have no SIMD units.
      if (properties.getOrDefault("simd_count", 0L) > 0) {
        long place = properties.getOrDefault("location_id", 0L);
        String address =
            "%04x:%02x:%02x.%x"
                .formatted(
                    properties.getOrDefault("domain", 0L),
                    place >> 8 & 0xff,
                    place >> 3 & 0x1f,
                    place & 7);
        gpus.add(
            new Gpu(
                type(address, properties.getOrDefault("gfx_target_version", 0L)),
                Path.of("/dev/dri/renderD" + properties.getOrDefault("drm_render_minor", 0L)),
                "",
                List.of(),
                true,
                Gpu.Vendor.AMD,
                address));
      }
    }
    return gpus;
  }

  /** Empty if the driver does not tell. */
  public Optional<GpuSample> measure(Gpu gpu) {
    List<String> numbers =
        Stream.of("gpu_busy_percent", "mem_info_vram_used", "mem_info_vram_total")
            .map(name -> text(device(gpu.address()).resolve(name)))
            .toList();
    return numbers.stream().allMatch(number -> number.matches("\\d{1,18}"))
        ? Optional.of(
            GpuSample.newBuilder()
                .setLoad(Long.parseLong(numbers.get(0)) / 100f)
                .setMemoryBytes(Long.parseLong(numbers.get(1)))
                .setTotalMemoryBytes(Long.parseLong(numbers.get(2)))
                .build())
        : Optional.empty();
  }

  /**
   * "AMD Instinct MI250X" is an mi250x. Another card is named for its instruction set, as in
   * gfx90a.
   */
  private String type(String address, long target) {
    Matcher model =
        MODEL.matcher(text(device(address).resolve("product_name")).toLowerCase(Locale.ROOT));
    return model.find()
        ? model.group()
        : String.format(
            Locale.ROOT, "gfx%d%x%x", target / 10_000, target / 100 % 100, target % 100);
  }

  private Path device(String address) {
    return sys.resolve("bus/pci/devices").resolve(address);
  }

  /** The driver refuses to tell of a GPU that this process is denied, or that is being reset. */
  private static String text(Path file) {
    try {
      return Files.readString(file).strip();
    } catch (IOException _) {
      return "";
    }
  }
}
