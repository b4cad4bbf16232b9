"""Why a run failed, in plain words. Each rule reads only the run's folder."""
