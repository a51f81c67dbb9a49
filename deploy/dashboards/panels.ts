import * as common from '@grafana/grafana-foundation-sdk/common';
import * as grafana from '@grafana/grafana-foundation-sdk/dashboard';
import { DataqueryBuilder } from '@grafana/grafana-foundation-sdk/prometheus';
import { PanelBuilder as StatBuilder } from '@grafana/grafana-foundation-sdk/stat';
import { PanelBuilder as GraphBuilder } from '@grafana/grafana-foundation-sdk/timeseries';

const DATASOURCE = { type: 'prometheus', uid: '$datasource' };
const GRID_COLUMNS = 24;

export interface Panel {
  title: string;
  description: string;
  /** One of Grafana's unit ids. */
  unit?: string;
  /** PromQL, by legend. */
  queries: Record<string, string>;
  stacked?: boolean;
  /** What is healthy, where that is known. */
  limit?: { above: number } | { below: number };
}

export interface Page {
  name: string;
  title: string;
  /** Adds a choice among the instances that have this metric. */
  instancesOf?: string;
  stats: Panel[];
  /** Each is one line of graphs. */
  rows: Record<string, Panel[]>;
}

function thresholds({ limit }: Panel): grafana.ThresholdsConfigBuilder {
  const steps: grafana.Threshold[] = [{ value: null, color: limit && 'above' in limit ? 'red' : 'green' }];
  if (limit && 'above' in limit) steps.push({ value: limit.above, color: 'green' });
  else if (limit) steps.push({ value: limit.below, color: 'red' });
  return new grafana.ThresholdsConfigBuilder().mode(grafana.ThresholdsMode.Absolute).steps(steps);
}

function fill(builder: StatBuilder | GraphBuilder, panel: Panel): void {
  builder.title(panel.title).description(panel.description).datasource(DATASOURCE);
  builder.unit(panel.unit ?? 'short').thresholds(thresholds(panel));
  for (const [index, [legend, query]] of Object.entries(panel.queries).entries()) {
    const refId = String.fromCharCode('A'.charCodeAt(0) + index);
    builder.withTarget(new DataqueryBuilder().refId(refId).expr(query).legendFormat(legend));
  }
}

function stat(panel: Panel): StatBuilder {
  const builder = new StatBuilder().height(4).reduceOptions(new common.ReduceDataOptionsBuilder().calcs(['last']));
  fill(builder, panel);
  return builder.graphMode(common.BigValueGraphMode.Area);
}

function graph(panel: Panel): GraphBuilder {
  const builder = new GraphBuilder()
    .height(8)
    .min(0)
    .fillOpacity(panel.stacked ? 40 : 5)
    .showPoints(common.VisibilityMode.Never)
    .legend(new common.VizLegendOptionsBuilder().showLegend(true))
    .tooltip(
      new common.VizTooltipOptionsBuilder().mode(common.TooltipDisplayMode.Multi).sort(common.SortOrder.Descending),
    );
  fill(builder, panel);
  if (panel.stacked) builder.stacking(new common.StackingConfigBuilder().mode(common.StackingMode.Normal));
  if (panel.limit) {
    builder.thresholdsStyle(
      new common.GraphThresholdsStyleConfigBuilder().mode(common.GraphThresholdsStyleMode.Dashed),
    );
  }
  return builder;
}

function choice(label: string, title: string, series: string): grafana.QueryVariableBuilder {
  return new grafana.QueryVariableBuilder(label)
    .label(title)
    .datasource(DATASOURCE)
    .query(`label_values(${series}, ${label})`)
    .refresh(grafana.VariableRefresh.OnTimeRangeChanged)
    .sort(grafana.VariableSort.AlphabeticalAsc);
}

export function dashboard({ name, title, instancesOf, stats, rows }: Page): grafana.DashboardBuilder {
  const siblings = new grafana.DashboardLinkBuilder('Kiwano').type(grafana.DashboardLinkType.Dashboards);
  const builder = new grafana.DashboardBuilder(`Kiwano: ${title}`)
    .uid(`kiwano-${name}`)
    .tags(['kiwano'])
    .refresh('10s')
    .time({ from: 'now-30m', to: 'now' })
    .tooltip(grafana.DashboardCursorSync.Crosshair)
    .link(siblings.tags(['kiwano']).keepTime(true))
    .withVariable(new grafana.DatasourceVariableBuilder('datasource').label('Data source').type('prometheus'))
    .withVariable(choice('job', 'Fleet', 'kiwano_shard_hosted'));
  if (instancesOf) {
    const instances = choice('instance', 'Instance', `${instancesOf}{job="$job"}`);
    const all = { text: 'All', value: '$__all', selected: true };
    builder.withVariable(instances.multi(true).includeAll(true).allValue('.*').current(all));
  }
  let id = 0;
  for (const panel of stats)
    builder.withPanel(
      stat(panel)
        .id(++id)
        .span(GRID_COLUMNS / stats.length),
    );
  for (const [heading, panels] of Object.entries(rows)) {
    builder.withRow(new grafana.RowBuilder(heading).id(++id));
    for (const panel of panels)
      builder.withPanel(
        graph(panel)
          .id(++id)
          .span(GRID_COLUMNS / panels.length),
      );
  }
  return builder;
}
