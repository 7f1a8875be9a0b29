package dev.allot.cli.allot.output;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * A table with a row of headings and a row for each item of a list. It is built column by column.
 */
public final class ListTable<T> extends Table {
  private final List<T> items;

  public ListTable(List<T> items) {
    this.items = items;
    for (int row = 0; row <= items.size(); row++) {
      given.add(new ArrayList<>());
    }
  }

  public ListTable<T> column(String heading, Function<T, Object> cell) {
    given.getFirst().add(heading);
    for (int row = 0; row < items.size(); row++) {
      given.get(row + 1).add(cell.apply(items.get(row)));
    }
    return this;
  }
}
