package dev.allot.slurm.launch;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.allot.api.v1.Job;
import dev.allot.slurm.Recorded;
import dev.allot.slurm.options.Argument;
import dev.allot.slurm.options.Arguments;
import dev.allot.slurm.submit.steps.PlacedStep;
import dev.allot.slurm.submit.steps.SrunOptions;
import dev.allot.slurm.submit.steps.StepLayout;
import dev.allot.slurm.submit.steps.StepOptions;
import dev.allot.slurm.submit.steps.StepRequest;
import dev.allot.slurm.submit.tasks.NodeDevices;
import dev.allot.slurm.submit.tasks.NodeTasks;
import dev.allot.slurm.submit.tasks.World;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class TaskVariablesTest {
  @Test
  void givenSlurmsScriptEachTasksVariablesAreSlurms() throws IOException {
    for (JsonObject recorded : Recorded.cases("tasks")) {
      Map<String, String> script = Recorded.map(recorded.get("env"));
      Job job =
          LaunchTest.allocated(
              Recorded.submit("#!/bin/sh", recorded.get("argv"), Map.of()).request(), script);
      List<String> words = new ArrayList<>();
      recorded.getAsJsonArray("step").forEach(word -> words.add(word.getAsString()));
      words.addAll(List.of("--mpi=none", "true"));
      Arguments arguments = SrunOptions.SRUN.parseLeading(Argument.ofCommandLine(words));
      StepRequest request = StepRequest.of(arguments, script, _ -> "");
      StepLayout layout = StepLayout.of(job, List.of(), request, 0, Map.of()).orElseThrow();
      World world =
          new World(
              List.of(new PlacedStep(job, 0, request, layout, StepOptions.of(arguments, _ -> ""))));
      List<JsonElement> tasks = recorded.getAsJsonArray("tasks").asList();
      assertThat(layout.taskCount()).isEqualTo(tasks.size());
      for (int rank = 0; rank < tasks.size(); rank++) {
        NodeTasks node =
            new NodeTasks(world, world.memberOf(rank), NodeDevices.parse(_ -> List.of()));
        Map<String, String> actual = node.common(script, 022);
        actual.putAll(node.own(world.memberOf(rank).ranks().indexOf(rank)));
        Map<String, String> expected = new TreeMap<>(script);
        expected.putAll(Recorded.map(tasks.get(rank)));
        assertThat(actual).as("%s, task %d", recorded.get("argv"), rank).isEqualTo(expected);
      }
    }
  }
}
