package dev.allot.engine.model.accounts;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the model, memory and slice out of the names that sites and drivers give GPUs. */
final class GpuNames {
  private static final Pattern NAME =
      Pattern.compile(
          "(?:nvidia[-_])?(?:tesla[-_])?(?<model>[a-z]\\d{2,3})"
              + "(?:[-_](?:sxm\\d?|pcie(?=[-_]\\d)))?(?:[-_](?<memory>\\d{2,3})gb?)?"
              + "(?:[-_](?:sxm\\d?|hbm\\d|(?<=gb?[-_])pcie))?(?:[-_](?<slice>\\dg\\.\\d+gb))?");

  private GpuNames() {}

  /**
   * The name as a table of RGUs has it: "nvidia_a100-sxm4-80gb" is "a100-80gb", and
   * "nvidia_h100_80gb_hbm3_3g.40gb" is "h100_3g.40gb". A name with any other word stays as it is.
   */
  static String plain(String type) {
    Matcher name = NAME.matcher(type);
    if (!name.matches()) {
      return type;
    }
    if (name.group("slice") != null) {
      return name.group("model") + "_" + name.group("slice");
    }
    return name.group("model")
        + (name.group("memory") == null ? "" : "-" + name.group("memory") + "gb");
  }
}
