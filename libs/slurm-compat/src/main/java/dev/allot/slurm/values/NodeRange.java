package dev.allot.slurm.values;

import dev.allot.api.v1.ResourceRequest;
import dev.allot.slurm.SyntaxException;

/** How many nodes a job takes, as --nodes gives it: "4", or "2-4". */
public record NodeRange(int least, int most) {
  public static NodeRange parse(String text) {
    int dash = text.indexOf('-', 1);
    int least = Counts.parse(dash < 0 ? text : text.substring(0, dash), 1);
    int most = dash < 0 ? least : Counts.parse(text.substring(dash + 1), 1);
    if (most < least) {
      throw new SyntaxException(
          "the range " + SyntaxException.quote(text) + " runs backwards; write MIN-MAX");
    }
    return new NodeRange(least, most);
  }

  public void setOn(ResourceRequest.Builder resources) {
    resources.setNodes(least).clearMaxNodes();
    if (most > least) {
      resources.setMaxNodes(most);
    }
  }
}
