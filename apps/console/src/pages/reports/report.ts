import { graphql, type ResultOf } from '../../api/graphql';

const FIGURE = graphql(`
  fragment ShownFigure on Figure { key label value text }
`);

export const REPORT = graphql(
  `
  query ReportInFull($id: ID!) {
    report(id: $id) {
      id draft title issuedAt issuedBy issuedByName incident
      checkpoint { size }
      summary attention { text figure } mappingNotes
      highlights { ...ShownFigure }
      sections {
        key title text
        figures { ...ShownFigure }
        charts { title kind series points { label figures { value } } }
        tables { title note columns rows { text figure } }
      }
      mapping { framework clause asks status note evidence { ...ShownFigure } gaps { ...ShownFigure } }
    }
  }
`,
  [FIGURE],
);

export type Report = NonNullable<ResultOf<typeof REPORT>['report']>;
export type Section = Report['sections'][number];
export type Figure = Omit<ResultOf<typeof FIGURE>, 'value'>;

/** Opens the events behind a figure. */
export type Trace = (figure: Figure) => void;
