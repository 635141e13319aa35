import uuid

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Allowance",
            fields=[
                ("key", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("since", models.DateTimeField(default=django.utils.timezone.now)),
                ("used", models.PositiveIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Retention",
            fields=[
                (
                    "user",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("days", models.PositiveSmallIntegerField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Worker",
            fields=[
                ("name", models.CharField(max_length=200, primary_key=True, serialize=False)),
                ("queues", models.CharField(max_length=100)),
                ("device", models.CharField(blank=True, max_length=32)),
                ("started_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("seen_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                (
                    "kind",
                    models.CharField(
                        choices=[("hide", "Hide"), ("reveal", "Reveal"), ("work", "Model work")], max_length=8
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("succeeded", "Succeeded"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        default="queued",
                        max_length=12,
                    ),
                ),
                (
                    "queue",
                    models.CharField(
                        choices=[("cpu", "CPU"), ("gpu", "GPU"), ("training", "Training")], default="cpu", max_length=12
                    ),
                ),
                ("guest", models.CharField(blank=True, max_length=32)),
                ("label", models.CharField(blank=True, max_length=100)),
                ("keep", models.BooleanField(default=True)),
                ("method", models.CharField(blank=True, max_length=8)),
                ("model_id", models.CharField(blank=True, max_length=64)),
                ("model_name", models.CharField(blank=True, max_length=100)),
                ("sealed_input", models.BinaryField(null=True)),
                ("sealed_secret", models.BinaryField(null=True)),
                ("secret_expires_at", models.DateTimeField(null=True)),
                ("cover", models.TextField(blank=True)),
                ("serial", models.TextField(blank=True)),
                ("progress", models.JSONField(default=dict)),
                ("error", models.TextField(blank=True)),
                ("figures", models.JSONField(default=dict)),
                ("error_code", models.CharField(blank=True, max_length=64)),
                ("error_field", models.CharField(blank=True, max_length=32)),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("worker", models.CharField(blank=True, max_length=200)),
                ("device", models.CharField(blank=True, max_length=32)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("started_at", models.DateTimeField(null=True)),
                ("heartbeat_at", models.DateTimeField(null=True)),
                ("finished_at", models.DateTimeField(null=True)),
                ("expires_at", models.DateTimeField(null=True)),
                (
                    "user",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="jobs",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["user", "-created_at"], name="job_user_history"),
                    models.Index(fields=["user", "state", "-created_at"], name="job_user_state"),
                    models.Index(fields=["user", "method", "-created_at"], name="job_user_method"),
                    models.Index(fields=["user", "kind", "-created_at"], name="job_user_kind"),
                    models.Index(fields=["guest", "-created_at"], name="job_guest_history"),
                    models.Index(fields=["state", "queue", "created_at"], name="job_queue"),
                    models.Index(fields=["finished_at"], name="job_finished"),
                    models.Index(fields=["expires_at"], name="job_expiry"),
                    models.Index(fields=["secret_expires_at"], name="job_secret_expiry"),
                ],
            },
        ),
    ]
