package main

import (
	"bytes"
	"errors"

	"github.com/spf13/cobra"

	"tracekit/guard/content"
	"tracekit/internal/atomicfile"
)

func newTrainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "train EXAMPLES... -o MODEL",
		Short: "Train a content model for scan and for a policy",
		Long: `Train a content model. Each line of an EXAMPLES file is {"text": "...", "label": N},
with 1 for an injection and 0 for benign text. Give --ordinary the code, logs and
documentation that your agents read, or the model will flag them.

The same files and seed always give the same model.`,
		Example: `  tracekit train examples.jsonl --ordinary ~/src --ordinary /usr/share/doc --caution 20 -o model.json.gz
  tracekit scan --model model.json.gz page.html`,
		Args: cobra.MinimumNArgs(1),
	}
	var settings content.Settings
	output := cmd.Flags().StringP("output", "o", "", "write the model to `FILE`")
	ordinary := cmd.Flags().StringArray("ordinary", nil, "take the text files in `DIR` as benign (repeats)")
	private := cmd.Flags().StringArray("private", nil, "the same, but keep the words of `DIR` out of the model (repeats)")
	cmd.Flags().Uint64Var(&settings.Seed, "seed", 0, "seed the random choices with `N`")
	cmd.Flags().IntVar(&settings.Clauses, "clauses", content.DefaultClauses, "keep at most `N` clauses")
	cmd.Flags().IntVar(&settings.Caution, "caution", 0, "add `N` to the threshold; a higher one flags less")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if *output == "" {
			return errors.New("say where to write the model, with -o")
		}
		if err := spare(*output, paths...); err != nil {
			return err
		}
		var examples []content.Example
		for _, path := range paths {
			more, err := content.ReadExamples(path)
			if err != nil {
				return err
			}
			examples = append(examples, more...)
		}
		var err error
		settings.Ordinary, err = content.ReadFolders(*ordinary)
		if err != nil {
			return err
		}
		settings.Private, err = content.ReadFolders(*private)
		if err != nil {
			return err
		}
		model, err := content.Train(examples, settings)
		if err != nil {
			return err
		}
		if len(model.Clauses()) == 0 {
			return errors.New("these examples gave no clause, so the model would flag nothing; give more of them")
		}
		var file bytes.Buffer
		if err := model.Save(&file); err != nil {
			return err
		}
		cmd.PrintErrf("%d examples and %d documents gave %d clauses, digest %s\n",
			len(examples), len(settings.Ordinary)+len(settings.Private), len(model.Clauses()), model.Digest())
		return atomicfile.Write(*output, file.Bytes(), 0o644)
	}
	return cmd
}
